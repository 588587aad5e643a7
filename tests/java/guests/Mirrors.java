import java.io.IOException;
import java.util.*;

public class Mirrors {
    static class Names extends ArrayList<String> {
        Map<String, List<int[]>> index;

        <T extends Number> T read(List<? super T> from) throws IOException, InterruptedException {
            return null;
        }
    }

    /** Keys that collide make a tree, whose order depends on the generic type of Comparable. */
    record Key(int value) implements Comparable<Key> {
        public int hashCode() {
            return 1;
        }

        public int compareTo(Key other) {
            return value - other.value;
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println(Names.class.getGenericSuperclass());
        System.out.println(Names.class.getDeclaredField("index").getGenericType());
        System.out.println(Names.class.getDeclaredMethod("read", List.class).toGenericString());
        System.out.println(new Object() {}.getClass().getEnclosingMethod());

        Set<Key> keys = new HashSet<>();
        for (int i = 0; i < 20; i++) keys.add(new Key(i * 7 % 20));
        for (Key key : keys) System.out.print(key.value() + " ");

        ClassLoader loader = Mirrors.class.getClassLoader();
        System.out.println(loader.loadClass("Mirrors$Key") + " " + String.class.getClassLoader());
        System.out.println(loader == Thread.currentThread().getContextClassLoader());
        System.out.println(loader.getResourceAsStream("missing.txt"));
    }
}
