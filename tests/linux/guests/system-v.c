#include "show.h"
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>

static void segment_of_memory(void) {
    int segment = shmget(IPC_PRIVATE, 100, IPC_CREAT | 0600);
    if (fork() == 0)
        _exit(shmdt(strcpy(shmat(segment, NULL, 0), "from the child")));
    wait(NULL);
    puts(shmat(segment, NULL, SHM_RDONLY));
    SHOW(shmctl(segment, IPC_RMID, NULL));
}

static void semaphores(void) {
    unsigned short values[2] = {1, 0};
    int set = semget(IPC_PRIVATE, 2, 0600);
    SHOW(semctl(set, 0, SETALL, values));
    SHOW(semop(set, (struct sembuf[]){{0, -1, 0}, {1, -1, IPC_NOWAIT}}, 2));
    SHOW(semctl(set, 0, GETVAL));
    SHOW(semop(set, &(struct sembuf){2, 1, 0}, 1));
    if (fork() == 0)
        _exit(usleep(1000) + semop(set, &(struct sembuf){1, 3, 0}, 1));
    SHOW(semop(set, (struct sembuf[]){{0, -1, 0}, {1, -1, 0}, {0, 0, 0}}, 3));
    SHOW(semctl(set, 0, SETVAL, 7));
    SHOW(semctl(set, 0, GETALL, values));
    printf("%d %d\n", values[0], values[1]);
    SHOW(semctl(set, 0, IPC_RMID));
    SHOW(semctl(set, 0, GETVAL));
}

static void undoing(void) {
    unsigned short values[3] = {1, 0, 0};
    int set = semget(IPC_PRIVATE, 3, 0600);
    semctl(set, 0, SETALL, values);
    semop(set, &(struct sembuf){1, 1, SEM_UNDO}, 1);
    if (fork() == 0) {
        semop(set, (struct sembuf[]){{0, -1, SEM_UNDO}, {1, 5, SEM_UNDO}, {2, 4, SEM_UNDO}}, 3);
        semop(set, &(struct sembuf){1, -3, 0}, 1);
        semctl(set, 2, SETVAL, 9);
        usleep(1000);
        raise(SIGKILL);
    }
    SHOW(semop(set, (struct sembuf[]){{2, -9, 0}, {0, -1, 0}, {2, 9, 0}}, 3));
    wait(NULL);
    semctl(set, 0, GETALL, values);
    printf("%d %d %d\n", values[0], values[1], values[2]);
    semctl(set, 0, IPC_RMID);
}

static void messages(void) {
    struct {
        long type;
        char text[6000];
    } message;
    int queue = msgget(IPC_PRIVATE, 0600);
    for (message.type = 4; message.type > 0; message.type--)
        msgsnd(queue, &message, sprintf(message.text, "number %ld", message.type) + 1, 0);
    SHOW(msgsnd(queue, &message, 1, 0));
    SHOW(msgrcv(queue, &message, 2, 0, 0));
    SHOW(msgrcv(queue, &message, 99, 9, IPC_NOWAIT));
    const long wanted[] = {2, -3, 0, 0};
    for (int i = 0; i < 4; i++) {
        SHOW(msgrcv(queue, &message, 99, wanted[i], 0));
        printf("%ld %s\n", message.type, message.text);
    }
    if (fork() == 0) {
        for (int i = 0; i < 9; i++)
            msgsnd(queue, &message, sizeof message.text, 0);
        _exit(0);
    }
    for (int i = 0; i < 9; i++)
        SHOW(msgrcv(queue, &message, i + 1, 0, MSG_NOERROR));
    SHOW(msgctl(queue, IPC_RMID, NULL));
}

int main(void) {
    IN_CHILD(segment_of_memory);
    IN_CHILD(semaphores);
    IN_CHILD(undoing);
    IN_CHILD(messages);
}
