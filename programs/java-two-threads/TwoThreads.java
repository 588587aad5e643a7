public class TwoThreads {
    static class Counter {
        int n;
    }

    static void count(Counter c) {
        int[] mine = new int[2];
        c.n = c.n + 1;
    }

    public static void main(String[] args) throws InterruptedException {
        Counter c = new Counter();
        Thread a = new Thread(() -> count(c), "a");
        Thread b = new Thread(() -> count(c), "b");
        a.start();
        b.start();
        a.join();
        b.join();
        System.out.println(c.n);
    }
}
