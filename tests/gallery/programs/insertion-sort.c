/* Insertion sort of ten temperatures, all in main. */
#include <stdio.h>

#define DAYS 10

int main() {
    double temps[DAYS] = {18.5, 21.0, 16.25, 19.75, 24.5, 15.0, 22.5, 20.0, 26.75, 17.5};
    double key;
    int i, j;

    for (i = 1; i < DAYS; i++) {
        key = temps[i];
        j = i - 1;
        while (j >= 0 && temps[j] > key) {
            temps[j + 1] = temps[j];
            j--;
        }
        temps[j + 1] = key;
    }
    printf("coldest %.2f, warmest %.2f\n", temps[0], temps[DAYS - 1]);
    return 0;
}
