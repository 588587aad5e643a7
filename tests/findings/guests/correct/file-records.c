#include <stdio.h>
#include <string.h>

struct record {
    char grade;
    double score;
    char name[11];
};

int main(void) {
    struct record out, in;
    out.grade = 'A';
    out.score = 9.5;
    strcpy(out.name, "Ada");
    FILE *file = fopen("records.bin", "w+b");
    fwrite(&out, sizeof out, 1, file);
    rewind(file);
    if (fread(&in, sizeof in, 1, file) == 1 && in.score > 9)
        printf("%s %c\n", in.name, in.grade);
    fclose(file);
    remove("records.bin");
    return 0;
}
