// Pascal's triangle in an array whose rows differ in length.
import java.util.Arrays;

public class PascalTriangle {
    static final int ROWS = 7;

    public static void main(String[] args) {
        int[][] triangle = new int[ROWS][];
        for (int row = 0; row < ROWS; row++) {
            triangle[row] = new int[row + 1];
            triangle[row][0] = 1;
            triangle[row][row] = 1;
            for (int col = 1; col < row; col++) {
                triangle[row][col] = triangle[row - 1][col - 1] + triangle[row - 1][col];
            }
        }
        for (int[] line : triangle) {
            System.out.println(Arrays.toString(line));
        }
    }
}
