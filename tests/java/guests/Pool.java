import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;

public class Pool {
    public static void main(String[] args) throws Exception {
        ExecutorService pool = Executors.newFixedThreadPool(2);
        AtomicInteger calls = new AtomicInteger();
        Map<Integer, Integer> squares = new ConcurrentHashMap<>();
        List<Future<Integer>> results = new ArrayList<>();
        AtomicBoolean ran = new AtomicBoolean();
        for (int i = 0; i < 4; i++) {
            int n = i;
            results.add(pool.submit(() -> {
                calls.incrementAndGet();
                ran.set(true);
                return squares.computeIfAbsent(n, k -> k * k);
            }));
        }
        for (Future<Integer> result : results) System.out.print(result.get());
        pool.shutdown();
        System.out.println(pool.awaitTermination(5, TimeUnit.SECONDS) + " " + calls + squares
            + ran.compareAndSet(true, false));
    }
}
