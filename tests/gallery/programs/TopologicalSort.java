// Orders six courses by their prerequisites, with adjacency lists and a queue.
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

public class TopologicalSort {
    public static void main(String[] args) {
        int n = 6;
        int[][] edges = {{0, 2}, {1, 2}, {1, 3}, {2, 4}, {3, 4}, {3, 5}, {4, 5}};
        List<List<Integer>> adj = new ArrayList<>();
        for (int v = 0; v < n; v++)
            adj.add(new ArrayList<>());
        int[] inDegree = new int[n];
        for (int[] edge : edges) {
            adj.get(edge[0]).add(edge[1]);
            inDegree[edge[1]]++;
        }

        Queue<Integer> ready = new ArrayDeque<>();
        for (int v = 0; v < n; v++)
            if (inDegree[v] == 0)
                ready.add(v);
        List<Integer> order = new ArrayList<>();
        while (!ready.isEmpty()) {
            int u = ready.remove();
            order.add(u);
            for (int v : adj.get(u))
                if (--inDegree[v] == 0)
                    ready.add(v);
        }
        System.out.println(order);
    }
}
