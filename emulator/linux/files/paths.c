#include "emulator/linux/files/paths.h"

enum { MAX_LINKS_FOLLOWED = 40 };

// What is left of a path. A link's target is put in front of it.
typedef struct {
    char text[2 * LINUX_PATH_MAX];
    char *next;
    int links_followed;
} Walk;

static int prepend(Walk *walk, size_t length) {
    if (length > (size_t)(walk->next - walk->text))
        return -LINUX_ENAMETOOLONG;
    walk->next -= length;
    return length ? 0 : -LINUX_ENOENT;
}

static int enter_link(const FileSystem *files, Walk *walk, Place *place) {
    if (++walk->links_followed > MAX_LINKS_FOLLOWED)
        return -LINUX_ELOOP;
    size_t length = inode_get(files, place->inode)->size;
    int error = prepend(walk, length);
    if (error)
        return error;
    inode_load(files, place->inode, 0, walk->next, length);
    place->inode = *walk->next == '/' ? ROOT_INODE : place->directory;
    return 0;
}

// Moves from the directory at `place` to the next name in the walk.
static int descend(const FileSystem *files, Walk *walk, Place *place) {
    const Inode *directory = inode_get(files, place->inode);
    if (!directory)
        return -LINUX_ENOENT;
    if (directory->kind != INODE_DIRECTORY)
        return -LINUX_ENOTDIR;
    if (!inode_permits(directory, LINUX_X_OK))
        return -LINUX_EACCES;
    size_t length = strcspn(walk->next, "/");
    if (length > LINUX_NAME_MAX)
        return -LINUX_ENAMETOOLONG;
    memcpy(place->name, walk->next, length);
    place->name[length] = '\0';
    walk->next += length;
    place->directory = place->inode;
    place->inode = directory_find(files, place->directory, place->name);
    return 0;
}

int path_resolve(const FileSystem *files, InodeNumber start, const char *path, bool follow,
                 Place *place) {
    Walk walk;
    walk.next = walk.text + sizeof walk.text - 1;
    *walk.next = '\0';
    walk.links_followed = 0;
    int error = prepend(&walk, strlen(path));
    if (error)
        return error;
    memcpy(walk.next, path, strlen(path));
    *place = (Place){ROOT_INODE, *path == '/' ? ROOT_INODE : start, "."};
    while (!error && *(walk.next += strspn(walk.next, "/"))) {
        error = descend(files, &walk, place);
        const Inode *inode = error ? NULL : inode_get(files, place->inode);
        bool more = *walk.next == '/';
        if (inode && inode->kind == INODE_LINK && (follow || more))
            error = enter_link(files, &walk, place);
        else if (inode && more && inode->kind != INODE_DIRECTORY)
            error = -LINUX_ENOTDIR;
    }
    return error;
}

int path_find(const FileSystem *files, InodeNumber start, const char *path, bool follow,
              Place *place) {
    int error = path_resolve(files, start, path, follow, place);
    return error || place->inode ? error : -LINUX_ENOENT;
}

static const char *name_in_parent(const FileSystem *files, InodeNumber number) {
    const Inode *inode = inode_get(files, number);
    uint32_t position = 0;
    for (const Entry *entry; inode && (entry = directory_next(files, inode->parent, &position));)
        if (entry->inode == number)
            return entry->name;
    return NULL;
}

bool path_of(const FileSystem *files, InodeNumber inode, char path[LINUX_PATH_MAX]) {
    size_t start = LINUX_PATH_MAX - 1;
    path[start] = '\0';
    if (inode == ROOT_INODE)
        path[--start] = '/';
    for (; inode != ROOT_INODE; inode = inode_get(files, inode)->parent) {
        const char *name = name_in_parent(files, inode);
        if (!name || strlen(name) >= start)
            return false;
        start -= strlen(name);
        memcpy(path + start, name, strlen(name));
        path[--start] = '/';
    }
    memmove(path, path + start, LINUX_PATH_MAX - start);
    return true;
}
