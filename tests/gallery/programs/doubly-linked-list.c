// A playlist as a doubly linked list with a head and a tail.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct song {
    struct song *before, *after;
    char title[12];
    int seconds;
} Song;

typedef struct {
    Song *first;
    Song *last;
    int count;
} Playlist;

Song *append(Playlist *list, const char *title, int seconds) {
    Song *s = malloc(sizeof *s);
    strcpy(s->title, title);
    s->seconds = seconds;
    s->after = NULL;
    s->before = list->last;
    if (list->last)
        list->last->after = s;
    else
        list->first = s;
    list->last = s;
    list->count++;
    return s;
}

void drop(Playlist *list, Song *s) {
    if (s->before)
        s->before->after = s->after;
    else
        list->first = s->after;
    if (s->after)
        s->after->before = s->before;
    else
        list->last = s->before;
    list->count--;
    free(s);
}

int main(void) {
    Playlist list = {NULL, NULL, 0};
    append(&list, "Morning", 185);
    append(&list, "Rain", 242);
    Song *dull = append(&list, "Traffic", 301);
    append(&list, "Harbour", 198);
    append(&list, "Night", 264);
    drop(&list, dull);
    for (Song *s = list.last; s; s = s->before)
        printf("%s %d:%02d\n", s->title, s->seconds / 60, s->seconds % 60);
    while (list.count > 0)
        drop(&list, list.first);
    return 0;
}
