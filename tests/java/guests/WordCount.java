import java.util.*;

public class WordCount {
    public static void main(String[] args) throws Exception {
        Map<String, Integer> counts = new HashMap<>();
        for (String word : "the cat and the hat and the bat".split(" "))
            counts.merge(word, 1, Integer::sum);
        System.out.println(counts + " " + new TreeMap<>(counts).firstEntry() + " "
            + new LinkedHashMap<>(counts).keySet() + counts.getOrDefault("dog", 0));
    }
}
