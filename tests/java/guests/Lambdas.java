import java.util.*;
import java.util.function.*;

public class Lambdas {
    int base = 10;
    IntUnaryOperator adder(long extra) {
        return n -> (int) (n + base + extra);
    }

    public static void main(String[] args) throws Exception {
        Supplier<List<String>> make = ArrayList::new;
        Function<Integer, int[]> array = int[] ::new;
        ToLongFunction<String> length = String::length;
        BiFunction<Double, Double, Double> most = Math::max;
        Consumer<Object> print = System.out::println;
        Function<Character, Boolean> digit = Character::isDigit;
        print.accept(new Lambdas().adder(5).andThen(n -> n * 2).applyAsInt(1) + " " + make.get()
            + array.apply(3).length + length.applyAsLong("four") + most.apply(1.0, 2.0)
            + digit.apply('7') + Optional.of("x").map(String::toUpperCase).orElse(""));
    }
}
