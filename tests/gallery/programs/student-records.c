// Averages the marks in an array of structs, and ranks it by selection sort.
#include <stdio.h>

typedef struct {
    int day, month, year;
} Date;

typedef struct {
    char name[20];
    Date born;
    int marks[3];
    float average;
} Student;

int main() {
    Student group[4] = {
        {"Amara", {14, 3, 2005}, {71, 64, 80}, 0},
        {"Bruno", {2, 11, 2004}, {55, 62, 49}, 0},
        {"Carmen", {27, 7, 2005}, {90, 85, 94}, 0},
        {"Dmitri", {9, 1, 2006}, {68, 77, 83}, 0},
    };
    int i, j;

    for (i = 0; i < 4; i++) {
        int sum = 0;
        for (j = 0; j < 3; j++)
            sum += group[i].marks[j];
        group[i].average = sum / 3.0f;
    }
    for (i = 0; i < 3; i++) {
        Student *best = &group[i];
        for (j = i + 1; j < 4; j++)
            if (group[j].average > best->average)
                best = &group[j];
        Student temp = group[i];
        group[i] = *best;
        *best = temp;
    }
    for (i = 0; i < 4; i++)
        printf("%-8s %d %.1f\n", group[i].name, group[i].born.year, group[i].average);
    return 0;
}
