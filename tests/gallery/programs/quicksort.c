// Quicksort with the last element as the pivot.
#include <stdio.h>

int partition(int array[], int low, int high) {
    int pivot = array[high];
    int i = low - 1;
    for (int j = low; j < high; j++) {
        if (array[j] <= pivot) {
            i++;
            int t = array[i];
            array[i] = array[j];
            array[j] = t;
        }
    }
    array[high] = array[i + 1];
    array[i + 1] = pivot;
    return i + 1;
}

void quickSort(int array[], int low, int high) {
    if (low < high) {
        int p = partition(array, low, high);
        quickSort(array, low, p - 1);
        quickSort(array, p + 1, high);
    }
}

int main() {
    int numbers[10] = {33, 8, 71, 52, 4, 96, 27, 60, 15, 45};
    quickSort(numbers, 0, 9);
    printf("Sorted:");
    for (int k = 0; k < 10; k++)
        printf(" %d", numbers[k]);
    printf("\n");
    return 0;
}
