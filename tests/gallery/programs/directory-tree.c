// A tree of folders, each with a first child and a next sibling.
#include <stdio.h>
#include <stdlib.h>

struct entry {
    const char *name;
    int size;
    struct entry *first_child;
    struct entry *next_sibling;
};

struct entry *create(struct entry *folder, const char *name, int size) {
    struct entry *e = calloc(1, sizeof *e);
    e->name = name;
    e->size = size;
    if (folder != NULL) {
        e->next_sibling = folder->first_child;
        folder->first_child = e;
    }
    return e;
}

/* Returns how many bytes were removed. */
int remove_all(struct entry *e) {
    int total = e->size;
    while (e->first_child != NULL) {
        struct entry *child = e->first_child;
        e->first_child = child->next_sibling;
        total += remove_all(child);
    }
    printf("%5d %s\n", total, e->name);
    free(e);
    return total;
}

int main(void) {
    struct entry *home = create(NULL, "home", 0);
    struct entry *src = create(home, "src", 0);
    struct entry *docs = create(home, "docs", 0);
    create(home, "todo.txt", 80);
    create(src, "main.c", 1200);
    create(src, "list.c", 640);
    create(src, "list.h", 150);
    create(docs, "essay.txt", 4100);
    remove_all(home);
    return 0;
}
