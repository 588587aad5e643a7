#include <stdio.h>
#include <stdlib.h>

struct person {
    char initial;
    long age;
    char name[30];
};

static int by_age(const void *a, const void *b) {
    const struct person *x = a, *y = b;
    return (x->age > y->age) - (x->age < y->age);
}

int main(void) {
    struct person *people = malloc(40 * sizeof *people);
    for (int i = 0; i < 40; i++) {
        people[i].initial = 'a' + i % 26;
        people[i].age = i * 7 % 40;
        sprintf(people[i].name, "p%d", i);
    }
    qsort(people, 40, sizeof *people, by_age);
    for (int i = 0; i < 40; i++)
        printf("%c %s\n", people[i].initial, people[i].name);
    free(people);
    return 0;
}
