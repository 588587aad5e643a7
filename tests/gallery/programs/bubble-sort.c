// Bubble sort, which stops early once a pass swaps nothing.
#include <stdbool.h>
#include <stdio.h>

void swap(int *a, int *b) {
    int temp = *a;
    *a = *b;
    *b = temp;
}

void bubbleSort(int arr[], int n) {
    for (int i = 0; i < n - 1; i++) {
        bool swapped = false;
        for (int j = 0; j < n - i - 1; j++) {
            if (arr[j] > arr[j + 1]) {
                swap(&arr[j], &arr[j + 1]);
                swapped = true;
            }
        }
        if (!swapped)
            break;
    }
}

int main(void) {
    int marks[] = {42, 17, 58, 23, 91, 36, 74, 65};
    int n = sizeof(marks) / sizeof(marks[0]);
    bubbleSort(marks, n);
    for (int i = 0; i < n; i++)
        printf("%d ", marks[i]);
    printf("\n");
    return 0;
}
