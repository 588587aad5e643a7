import java.util.*;
import java.util.stream.*;

public class Streams {
    public static void main(String[] args) throws Exception {
        System.out.println(
            IntStream.rangeClosed(1, 10).filter(n -> n % 2 == 0).map(n -> n * n).sum() + " "
            + Stream.of("pear", "fig", "plum")
                  .sorted()
                  .collect(Collectors.groupingBy(String::length, Collectors.joining("+"))));
        System.out.println(Arrays.stream(new double[] {1, 2.5}).average().getAsDouble() + " "
            + Stream.iterate(1, n -> n * 3).limit(5).toList() + "hello".chars().distinct().count());
    }
}
