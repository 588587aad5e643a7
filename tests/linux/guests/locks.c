#include "show.h"

static int file;

static int lock(int command, int kind, int origin, long start, long length) {
    return fcntl(file, command, &(struct flock){kind, origin, start, length});
}

static void probe(void) {
    for (int start = 0; start < 120; start += 10) {
        struct flock64 found = {F_WRLCK, SEEK_SET, start, 1};
        fcntl64(file, F_GETLK64, &found);
        printf("%d: %d %lld %lld %d\n", start, found.l_type, (long long)found.l_start,
               (long long)found.l_len, found.l_pid == getppid());
    }
}

static void contend(void) {
    SHOW(lock(F_SETLK, F_RDLCK, SEEK_SET, 20, 5));
    SHOW(lock(F_SETLK, F_WRLCK, SEEK_SET, 20, 5));
    SHOW(lockf(file, F_TEST, 0));
    struct flock found = {F_RDLCK, SEEK_SET, 75, 0};
    SHOW(fcntl(file, F_GETLK, &found));
    SHOW(found.l_start);
}

static void wait_for_close(void) {
    SHOW(lockf(file, F_LOCK, 0));
    if (fork() == 0) {
        lock(F_SETLKW, F_WRLCK, SEEK_SET, 5, 1);
        exit(SHOW(lseek(file, 0, SEEK_END)) != 60);
    }
    usleep(20000);
    ftruncate(file, 60);
    close(dup(file));
    wait(NULL);
}

// Whichever process asks second is refused, and its end lets the other go on.
static void cross(void) {
    int refused = 0, status;
    for (int own = 0; own < 2; own++) {
        if (fork())
            continue;
        lock(F_SETLK, F_WRLCK, SEEK_SET, own, 1);
        struct flock other;
        do {
            other = (struct flock){F_WRLCK, SEEK_SET, !own, 1};
            fcntl(file, F_GETLK, &other);
        } while (other.l_type == F_UNLCK);
        _exit(lock(F_SETLKW, F_WRLCK, SEEK_SET, !own, 1) == -1 && errno == EDEADLK);
    }
    while (wait(&status) > 0)
        refused += WEXITSTATUS(status);
    SHOW(refused);
}

int main(void) {
    file = open("locked", O_RDWR | O_CREAT | O_TRUNC, 0600);
    ftruncate(file, 50);
    SHOW(lock(F_SETLK, F_WRLCK, SEEK_SET, 10, 30));
    SHOW(lock(F_SETLK, F_WRLCK, SEEK_END, 20, -30));
    SHOW(lock(F_SETLK, F_RDLCK, SEEK_SET, 20, 10));
    SHOW(lock(F_SETLK, F_UNLCK, SEEK_SET, 50, 5));
    SHOW(lock(F_SETLKW, F_WRLCK, SEEK_CUR, 100, 0));
    SHOW(lock(F_SETLK, F_WRLCK, SEEK_SET, -1, 1));
    SHOW(lock(F_SETLK, 9, SEEK_SET, 0, 1));
    IN_CHILD(probe);
    IN_CHILD(contend);
    close(file);
    file = open("locked", O_RDWR);
    IN_CHILD(wait_for_close);
    IN_CHILD(cross);
    file = open("locked", O_RDONLY);
    SHOW(lock(F_SETLK, F_WRLCK, SEEK_SET, 0, 0));
}
