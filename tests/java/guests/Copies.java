import java.util.*;

public class Copies {
    static class Sheep implements Cloneable {
        int[] wool = {1};
        public Sheep clone() throws CloneNotSupportedException {
            return (Sheep) super.clone();
        }
    }
    static int sum(int... values) {
        return values.length == 0 ? 0
                                  : values[0] + sum(Arrays.copyOfRange(values, 1, values.length));
    }

    public static void main(String[] args) throws Exception {
        Sheep dolly = new Sheep(), twin = dolly.clone();
        twin.wool[0] = 5;
        int hash = dolly.hashCode();
        System.gc();
        System.out.println(dolly.wool[0] + " " + (dolly == twin) + sum(1, 2, 3)
            + (hash == dolly.hashCode()) + Objects.hash(1, "a"));
        new Copies().clone();
    }
}
