// What javac and the library add to a program, which its model must put in the program's terms.
import java.math.BigInteger;
import java.util.*;

public class Classes {
    static class Animal {
        String name = "any";
        boolean fed;
    }

    static class Dog extends Animal {
        long chip;
        Animal friend;
    }

    static class Bag extends ArrayList<String> { int limit = 3; }

    class Node {
        int item;
        Node next;
    }

    Iterator<Integer> countdown(int from) {
        return new Iterator<>() {
            int done;
            public boolean hasNext() {
                return done < from; // anonymous
            }
            public Integer next() {
                return from - done++;
            }
        };
    }

    static void names() {
        List<Integer> fixed = List.of(7, 8);
        Map<String, Integer> view = Collections.unmodifiableMap(Map.of("k", 1));
        Scanner in = new Scanner("");
        BigInteger big = BigInteger.TWO.pow(70);
        Bag bag = new Bag();
        bag.add("pen");
        Dog dog = new Dog();
        dog.friend = new Animal();
        Node node = new Classes().new Node();
        Map<Integer, Integer> sorted = new TreeMap<>();
        for (int key = 1; key <= 3; key++)
            sorted.put(key, 0);
        Runnable task = () -> {
            new Classes().countdown(2).hasNext(); // lambda
        };
        task.run(); // names
    }

    static void lives() {
        int[] kept = new int[1]; // make
        String.format("%d %s", 1, List.of(2.5));
        {
            int shield = 0;
            Animal brief = new Animal();
            brief.fed = true;
        }
        System.gc();
        for (int n = 0; n < 50; n++) { // collected
            Animal each = new Animal();
            each.fed = true;
        }
        return; // litter
    }

    public static void main(String[] args) {
        names();
        lives();
    }
}
