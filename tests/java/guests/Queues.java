import java.util.*;

public class Queues {
    public static void main(String[] args) throws Exception {
        Deque<Character> stack = new ArrayDeque<>();
        for (char c : "({[]}".toCharArray())
            if ("({[".indexOf(c) >= 0)
                stack.push(c);
            else
                stack.pop();
        PriorityQueue<String> queue = new PriorityQueue<>(
            Comparator.comparing(String::length).thenComparing(Comparator.reverseOrder()));
        queue.addAll(List.of("bb", "a", "cc"));
        LinkedList<Long> line = new LinkedList<>(List.of(1L, 2L));
        line.addFirst(0L);
        System.out.println(stack + queue.poll() + queue.poll() + line);
        new Stack<Integer>().pop();
    }
}
