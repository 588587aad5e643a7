// Counts the words that a Scanner reads, in a HashMap, and sorts them with a TreeMap.
import java.util.*;

public class WordFrequency {
    public static void main(String[] args) {
        Set<String> ignored = Set.of("a", "and");
        Scanner in = new Scanner("one fish and two fish and a red boat and one blue boat");
        Map<String, Integer> counts = new HashMap<>();
        while (in.hasNext()) {
            String word = in.next();
            if (!ignored.contains(word)) {
                counts.put(word, counts.getOrDefault(word, 0) + 1);
            }
        }
        in.close();

        Map<String, Integer> sorted = new TreeMap<>(counts);
        for (Map.Entry<String, Integer> entry : sorted.entrySet()) {
            System.out.println(entry.getKey() + " " + entry.getValue());
        }
    }
}
