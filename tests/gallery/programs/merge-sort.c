// Top-down merge sort with a scratch array on the heap.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void merge(int *a, int *scratch, int lo, int mid, int hi) {
    int i = lo, j = mid;
    for (int k = lo; k < hi; k++) {
        if (j == hi || (i < mid && a[i] <= a[j]))
            scratch[k] = a[i++];
        else
            scratch[k] = a[j++];
    }
    memcpy(a + lo, scratch + lo, (hi - lo) * sizeof *a);
}

static void merge_sort(int *a, int *scratch, int lo, int hi) {
    if (hi - lo < 2)
        return;
    int mid = lo + (hi - lo) / 2;
    merge_sort(a, scratch, lo, mid);
    merge_sort(a, scratch, mid, hi);
    merge(a, scratch, lo, mid, hi);
}

int main(void) {
    int data[8] = {54, 26, 93, 17, 77, 31, 44, 20};
    int *scratch = malloc(sizeof data);
    if (scratch == NULL)
        return 1;
    merge_sort(data, scratch, 0, 8);
    free(scratch);
    for (int i = 0; i < 8; i++)
        printf("%d%c", data[i], i < 7 ? ' ' : '\n');
    return 0;
}
