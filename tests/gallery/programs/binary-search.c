// Binary search for keys that are there and keys that are not.
#include <stdio.h>

int binary_search(const int a[], int n, int key) {
    int low = 0;
    int high = n - 1;
    while (low <= high) {
        int mid = (low + high) / 2;
        if (a[mid] == key)
            return mid;
        else if (a[mid] < key)
            low = mid + 1;
        else
            high = mid - 1;
    }
    return -1;
}

int main(void) {
    int sorted[12] = {3, 9, 14, 21, 28, 35, 47, 52, 66, 73, 88, 95};
    int keys[3] = {73, 3, 50};
    for (int k = 0; k < 3; k++) {
        int where = binary_search(sorted, 12, keys[k]);
        if (where >= 0)
            printf("%d is at index %d\n", keys[k], where);
        else
            printf("%d is missing\n", keys[k]);
    }
    return 0;
}
