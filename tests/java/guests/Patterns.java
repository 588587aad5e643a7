import java.util.*;

public class Patterns {
    public static void main(String[] args) throws Exception {
        java.util.regex.Matcher matcher = java.util.regex.Pattern.compile("(\\w+)@(\\w+)\\.org")
                                              .matcher("ann@one.org, bo@two.org");
        while (matcher.find()) System.out.println(matcher.group(2) + matcher.start());
        System.out.println("a1b22".replaceAll("\\d+", "#") + "2024".matches("[0-9]{4}")
            + new StringTokenizer("a b c").countTokens());
    }
}
