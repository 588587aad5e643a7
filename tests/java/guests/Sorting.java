import java.util.*;

public class Sorting {
    static int[] merge(int[] a) {
        if (a.length < 2) return a;
        int[] left = merge(Arrays.copyOfRange(a, 0, a.length / 2)),
              right = merge(Arrays.copyOfRange(a, a.length / 2, a.length)), all = new int[a.length];
        for (int i = 0, j = 0, k = 0; k < all.length; k++)
            all[k] =
                j == right.length || i < left.length && left[i] < right[j] ? left[i++] : right[j++];
        return all;
    }

    public static void main(String[] args) throws Exception {
        Random random = new Random(42);
        int[] a = new int[20];
        for (int i = 0; i < a.length; i++) a[i] = random.nextInt(100);
        System.out.println(Arrays.toString(merge(a)));
        Arrays.sort(a);
        System.out.println(Arrays.binarySearch(a, a[7]) + " " + random.nextDouble() + " "
            + Arrays.equals(a, a.clone()));
    }
}
