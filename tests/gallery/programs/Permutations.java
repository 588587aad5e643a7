// Lists the permutations of three letters by backtracking.
import java.util.ArrayList;
import java.util.List;

public class Permutations {
    static void permute(char[] letters, boolean[] used, StringBuilder current, List<String> found) {
        if (current.length() == letters.length) {
            found.add(current.toString());
            return;
        }
        for (int i = 0; i < letters.length; i++) {
            if (!used[i]) {
                used[i] = true;
                current.append(letters[i]);
                permute(letters, used, current, found);
                current.deleteCharAt(current.length() - 1);
                used[i] = false;
            }
        }
    }

    public static void main(String[] args) {
        List<String> found = new ArrayList<>();
        permute("abc".toCharArray(), new boolean[3], new StringBuilder(), found);
        System.out.println(found);
    }
}
