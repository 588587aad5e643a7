public class Workers {
    static int total;
    static synchronized void add() {
        total++;
    }

    public static void main(String[] args) throws Exception {
        Thread[] workers = new Thread[3];
        for (int i = 0; i < 3; i++)
            (workers[i] = new Thread(() -> {
                for (int j = 0; j < 5000; j++) add();
            })).start();
        for (Thread worker : workers) worker.join();
        System.out.println(total + " " + workers[2].getName() + workers[0].getState()
            + workers[0].isAlive() + Thread.currentThread());
        Thread late = new Thread(() -> { throw new IllegalStateException("late"); }, "late");
        late.start();
    }
}
