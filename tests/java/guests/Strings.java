import java.util.*;

public class Strings {
    public static void main(String[] args) throws Exception {
        String s = "  The quick, brown fox  ".trim();
        System.out.println(s.toUpperCase() + s.length() + s.charAt(4) + s.indexOf("brown")
            + s.substring(4, 9) + s.replace('o', '0') + s.contains("fox"));
        System.out.println(Arrays.toString(s.split("[ ,]+")) + String.join("-", List.of("a", "b"))
            + "ab".repeat(3) + "Straße".toUpperCase() + s.compareTo("The") + s.hashCode());
        String built = new StringBuilder("level").reverse().toString();
        System.out.println((built == "level") + " " + built.equals("level") + " "
            + (built.intern() == "level") + null + "\1" + s.isBlank());
    }
}
