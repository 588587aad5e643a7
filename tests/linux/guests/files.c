#include "show.h"
#include <dirent.h>
#include <sys/file.h>
#include <sys/uio.h>

static void contents(void) {
    char text[32] = "";
    struct stat status;
    int file = SHOW(open("a", O_RDWR | O_CREAT | O_EXCL, 0666));
    SHOW(open("a", O_RDWR | O_CREAT | O_EXCL, 0666));
    SHOW(write(file, "hello world", 11));
    SHOW(pwrite(file, "far", 3, 5000));
    SHOW(lseek(file, 0, SEEK_CUR));
    SHOW(lseek(file, -3, SEEK_END));
    SHOW(lseek(file, -1, SEEK_SET));
    SHOW(read(file, text, sizeof text));
    SHOW(read(file, text, sizeof text));
    SHOW(pread(file, text, 8, 6) + text[7]);
    SHOW(ftruncate(file, 4) + ftruncate(file, 8));
    SHOW(pread(file, text, 20, 0));
    SHOW(memcmp(text, "hell\0\0\0\0", 8));
    SHOW(pread(file, NULL, 4, 0));
    SHOW(write(file, NULL, 4));
    int appender = open("a", O_WRONLY | O_APPEND);
    SHOW(writev(appender, (struct iovec[]){{"ab", 2}, {"", 0}, {"cde", 3}}, 3));
    SHOW(read(appender, text, 1));
    SHOW(fcntl(appender, F_GETFL) & (O_ACCMODE | O_APPEND));
    SHOW(flock(file, LOCK_EX));
    SHOW(flock(appender, LOCK_SH | LOCK_NB));
    SHOW(dup2(file, 90));
    SHOW(lseek(90, 8, SEEK_SET));
    SHOW(readv(file, (struct iovec[]){{text, 1}, {text + 4, 20}}, 2));
    SHOW(fcntl(file, F_DUPFD_CLOEXEC, 90));
    SHOW(fcntl(91, F_GETFD));
    SHOW(unlink("a"));
    SHOW(fstat(file, &status));
    printf("%o %ld %ld\n", status.st_mode, (long)status.st_size, (long)status.st_nlink);
    SHOW(close(file) + close(file));
    SHOW(isatty(1));
}

static void names(void) {
    char text[64] = "";
    struct stat status;
    SHOW(mkdir("d", 0777) + mkdir("d/e", 0777));
    SHOW(mkdir("d", 0777));
    SHOW(mkdir("x/y", 0777));
    SHOW(close(creat("d/f", 0600)));
    SHOW(open("d/f/g", O_RDONLY));
    SHOW(open("d", O_WRONLY));
    SHOW(open("", O_RDONLY));
    SHOW(symlink("d/e/../f", "l") + symlink("loop", "loop"));
    SHOW(open("loop", O_RDONLY));
    SHOW(readlink("l", text, sizeof text));
    SHOW(link("d/f", "h"));
    SHOW(stat("l", &status) + status.st_nlink);
    SHOW(lstat("l", &status) + S_ISLNK(status.st_mode));
    SHOW(chmod("h", 0754) + stat("d/f", &status) + status.st_mode);
    SHOW(rmdir("d"));
    SHOW(unlink("d"));
    SHOW(rename("d", "d/e/z"));
    SHOW(rename("h", "d/e"));
    SHOW(rename("h", "d/e/h"));
    SHOW(access("h", F_OK));
    SHOW(chdir("d/e") + access("h", R_OK));
    SHOW(strcmp(strrchr(getcwd(NULL, 0), '/'), "/e"));
    struct dirent **entries;
    for (int i = 0, count = scandir("..", &entries, NULL, alphasort); i < count; i++)
        printf("%s %d\n", entries[i]->d_name, entries[i]->d_type);
}

static void remove_while_listing(void) {
    char name[32];
    for (int i = 0; i < 3000; i++) {
        sprintf(name, "file-%d", i);
        close(creat(name, 0600));
    }
    int removed = 0;
    DIR *directory = opendir(".");
    for (struct dirent *entry; (entry = readdir(directory));)
        removed += unlink(entry->d_name) == 0;
    SHOW(removed);
}

int main(void) {
    char line[32] = "x";
    umask(022);
    contents();
    names();
    remove_while_listing();
    FILE *scratch = tmpfile();
    fputs("scratch\n", scratch);
    rewind(scratch);
    fputs(fgets(line, sizeof line, scratch), stdout);
    SHOW(read(open("/dev/zero", O_RDONLY), line, 4) + line[0]);
    SHOW(write(open("/dev/full", O_WRONLY), line, 4));
    SHOW(read(open("/dev/null", O_RDONLY), line, 4));
}
