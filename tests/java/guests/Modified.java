import java.util.*;

public class Modified {
    public static void main(String[] args) throws Exception {
        List<String> names = new ArrayList<>(List.of("a", "b", "c"));
        for (String name : names) names.remove(name);
    }
}
