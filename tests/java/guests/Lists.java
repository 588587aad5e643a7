import java.util.*;

public class Lists {
    public static void main(String[] args) throws Exception {
        List<Integer> list = new ArrayList<>();
        for (int i = 0; i < 25; i++) list.add(i * 37 % 11);
        list.remove(0);
        list.remove(Integer.valueOf(4));
        list.removeIf(n -> n > 8);
        Collections.sort(list);
        Collections.shuffle(list, new Random(1));
        System.out.println(list + " " + Collections.max(list) + new TreeSet<>(list)
            + new HashSet<>(list).size() + list.subList(1, 3));
        list.get(99);
    }
}
