// Heap sort of an int array.
import java.util.Arrays;

public class HeapSort {
    static void siftDown(int[] a, int parent, int end) {
        int value = a[parent];
        while (2 * parent + 1 < end) {
            int child = 2 * parent + 1;
            if (child + 1 < end && a[child + 1] > a[child]) {
                child++;
            }
            if (value >= a[child]) {
                break;
            }
            a[parent] = a[child];
            parent = child;
        }
        a[parent] = value;
    }

    public static void main(String[] args) {
        int[] numbers = {19, 4, 72, 38, 55, 11, 86, 27, 63};
        for (int i = numbers.length / 2 - 1; i >= 0; i--) {
            siftDown(numbers, i, numbers.length);
        }
        for (int end = numbers.length - 1; end > 0; end--) {
            int largest = numbers[0];
            numbers[0] = numbers[end];
            numbers[end] = largest;
            siftDown(numbers, 0, end);
        }
        System.out.println(Arrays.toString(numbers));
    }
}
