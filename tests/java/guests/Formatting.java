import java.util.*;

public class Formatting {
    public static void main(String[] args) throws Exception {
        System.out.printf("%5d|%-8s|%8.3f|%,d|%x|%c|%b|%e|%05d|%%%n", 42, "left", Math.PI,
            1234567890L, 255, 'z', true, 12345.678, -7);
        System.out.println(String.format("$%,.2f %10.1f", 9876543.215, -0.05)
            + "%s and %s".formatted(1, List.of(2)));
    }
}
