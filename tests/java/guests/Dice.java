import java.lang.reflect.Array;
import java.security.SecureRandom;
import java.util.*;

public class Dice {
    public static void main(String[] args) {
        SecureRandom random = new SecureRandom();
        Set<Integer> faces = new TreeSet<>();
        for (int i = 0; i < 300; i++)
            faces.add(1 + random.nextInt(6));
        System.out.println(faces + " " + UUID.randomUUID().equals(UUID.randomUUID()));

        long[][] board = (long[][]) Array.newInstance(long.class, 2, 3);
        Array.set(board[1], 2, 6);
        Array.set(board, 0, new long[1]);
        System.out.println(Arrays.deepToString(board));
    }
}
