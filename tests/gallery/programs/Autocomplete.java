// Completes a prefix from a trie whose nodes keep their children in a map.
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

public class Autocomplete {
    static class TrieNode {
        Map<Character, TrieNode> children = new TreeMap<>();
        boolean isWord;
    }

    static void add(TrieNode node, String word) {
        for (char c : word.toCharArray()) {
            if (!node.children.containsKey(c)) {
                node.children.put(c, new TrieNode());
            }
            node = node.children.get(c);
        }
        node.isWord = true;
    }

    static void collect(TrieNode node, String prefix, List<String> out) {
        if (node.isWord) {
            out.add(prefix);
        }
        for (var child : node.children.entrySet()) {
            collect(child.getValue(), prefix + child.getKey(), out);
        }
    }

    public static void main(String[] args) {
        TrieNode root = new TrieNode();
        for (String word : List.of("sun", "sum", "sea", "seat", "so", "up")) {
            add(root, word);
        }
        List<String> matches = new ArrayList<>();
        collect(root.children.get('s'), "s", matches);
        System.out.println(matches);
    }
}
