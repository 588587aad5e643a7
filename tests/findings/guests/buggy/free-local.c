#include <stdlib.h>

int main(void) {
    int numbers[4] = {0};
    int *p = numbers;
    free(p);
    return 0;
}
