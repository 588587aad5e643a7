import java.util.*;

public class Matrix {
    public static void main(String[] args) throws Exception {
        double[][] a = {{1, 2}, {3, 4.5}}, product = new double[2][2];
        for (int i = 0; i < 2; i++)
            for (int j = 0; j < 2; j++)
                for (int k = 0; k < 2; k++) product[i][j] += a[i][k] * a[k][j];
        System.out.println(Arrays.deepToString(product) + Arrays.deepToString(new int[2][1][])
            + Arrays.deepToString(new char[][] {{'x'}, {}}));
    }
}
