#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

int main(void) {
    char buffer[64];
    struct stat status;
    int fd = open("note.txt", O_CREAT | O_RDWR | O_TRUNC, 0600);
    write(fd, "abc", 3);
    lseek(fd, 0, SEEK_SET);
    ssize_t got = read(fd, buffer, sizeof buffer);
    if (fstat(fd, &status) == 0 && status.st_size == got && buffer[2] == 'c')
        write(1, buffer, got);
    close(fd);
    unlink("note.txt");
    return 0;
}
