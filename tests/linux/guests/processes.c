#include "show.h"
#include <poll.h>
#include <spawn.h>
#include <sys/select.h>

static char *self;

static void big_pipe(void) {
    static unsigned char bytes[300000];
    int ends[2];
    pipe(ends);
    if (fork() == 0) {
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = i % 251;
        _exit(write(ends[1], bytes, sizeof bytes) == sizeof bytes);
    }
    close(ends[1]);
    unsigned hash = 0;
    for (long size; (size = read(ends[0], bytes, 7777)) > 0;)
        for (long i = 0; i < size; i++)
            hash = hash * 31 + bytes[i];
    int status;
    wait(&status);
    printf("%u %d\n", hash, status);
}

static void broken_pipe(void) {
    int ends[2];
    pipe(ends);
    close(ends[0]);
    signal(SIGPIPE, SIG_IGN);
    SHOW(write(ends[1], "x", 1));
    signal(SIGPIPE, SIG_DFL);
    write(ends[1], "x", 1);
}

static void polling(void) {
    int ends[2];
    char byte;
    pipe2(ends, O_NONBLOCK);
    struct pollfd entries[] = {{ends[0], POLLIN, 0}, {99, POLLIN, 0}};
    SHOW(read(ends[0], &byte, 1));
    SHOW(poll(entries, 1, 5));
    if (fork() == 0)
        _exit(usleep(1000) + write(ends[1], "x", 1));
    close(ends[1]);
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    SHOW(select(ends[0] + 1, &set, NULL, NULL, NULL));
    wait(NULL);
    SHOW(poll(entries, 2, -1));
    printf("%d %d\n", entries[0].revents, entries[1].revents);
}

static void named_pipe(void) {
    char text[8] = "";
    SHOW(mkfifo("fifo", 0600));
    SHOW(open("fifo", O_WRONLY | O_NONBLOCK));
    if (fork() == 0)
        _exit(write(open("fifo", O_WRONLY), "named", 5));
    SHOW(read(open("fifo", O_RDONLY), text, sizeof text));
}

static void run_self(void) {
    dup2(1, 7);
    dup3(1, 8, O_CLOEXEC);
    execle(self, "renamed", "two words", (char *)NULL, (char *[]){"NAME=value", NULL});
}

static void shared_by_vfork(void) {
    static volatile int shared;
    if (vfork() == 0) {
        shared = 5;
        _exit(0);
    }
    SHOW(shared);
    pid_t child;
    SHOW(posix_spawn(&child, "missing", NULL, NULL, (char *[]){"missing", NULL}, NULL));
}

static void stop_and_continue(void) {
    int status;
    pid_t child = fork();
    while (child == 0)
        pause();
    SHOW(waitpid(child, &status, WNOHANG));
    kill(child, SIGSTOP);
    SHOW(waitpid(child, &status, WUNTRACED) == child ? status : 0);
    kill(child, SIGCONT);
    SHOW(waitpid(child, &status, WCONTINUED) == child ? status : 0);
    kill(child, SIGTERM);
    siginfo_t info;
    SHOW(waitid(P_PID, child, &info, WEXITED));
    printf("%d %d %d\n", info.si_code, info.si_status, info.si_pid == child);
    SHOW(wait(NULL));
    SHOW(kill(child, 0));
}

static void run_script(const char *text, int mode) {
    unlink("script");
    int file = creat("script", mode);
    write(file, text, strlen(text));
    close(file);
    if (fork() == 0)
        exit(SHOW(execl("./script", "ignored", "a b", (char *)NULL)));
    wait(NULL);
}

static void scripts(void) {
    run_script("#!/bin/sh\nbasename $0 | sed s/s/S/; expr $# + 1; echo $1", 0755);
    run_script("#! /bin/echo  one two \t\n", 0755);
    run_script("#!/usr/bin/env sh\necho found", 0755);
    run_script("#!/bin/sh\r\n", 0755);
    run_script("#!\n", 0755);
    run_script("#!/bin/sh\n", 0644);
}

static void through_the_shell(void) {
    char line[32];
    SHOW(system("printf 'b\\na\\nb\\n' | sort | uniq -c | wc -l; exit 3"));
    char command[64];
    sprintf(command, "grep heap /proc/%d/maps | cut -c1-20", getpid());
    system(command);
    FILE *output = popen("echo piped", "r");
    fputs(fgets(line, sizeof line, output), stdout);
    SHOW(pclose(output));
    SHOW(execlp("no-such-command", "x", (char *)NULL));
    execlp("ls", "ls", "fifo", (char *)NULL);
}

int main(int count, char **arguments) {
    if (count > 1) {
        printf("%s, %s, %s\n", arguments[0], arguments[1], getenv("NAME"));
        SHOW(fcntl(7, F_GETFD));
        return SHOW(fcntl(8, F_GETFD));
    }
    self = arguments[0];
    IN_CHILD(big_pipe);
    IN_CHILD(broken_pipe);
    IN_CHILD(polling);
    IN_CHILD(named_pipe);
    IN_CHILD(run_self);
    IN_CHILD(shared_by_vfork);
    IN_CHILD(stop_and_continue);
    IN_CHILD(scripts);
    IN_CHILD(through_the_shell);
}
