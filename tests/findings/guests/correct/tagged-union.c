#include <stdio.h>
#include <string.h>

struct value {
    enum { INTEGER, REAL, TEXT } tag;
    union {
        int i;
        double d;
        char s[12];
    } as;
};

static void show(struct value v) {
    switch (v.tag) {
    case INTEGER: printf("%d\n", v.as.i); break;
    case REAL: printf("%g\n", v.as.d); break;
    case TEXT: puts(v.as.s);
    }
}

int main(void) {
    struct value v[3];
    v[0].tag = INTEGER;
    v[0].as.i = 1;
    v[1].tag = REAL;
    v[1].as.d = 2;
    v[2].tag = TEXT;
    strcpy(v[2].as.s, "three");
    for (int i = 0; i < 3; i++)
        show(v[i]);
    return 0;
}
