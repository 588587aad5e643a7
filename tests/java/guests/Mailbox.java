public class Mailbox {
    Integer letter;
    synchronized void put(int value) throws InterruptedException {
        while (letter != null) wait();
        letter = value;
        notifyAll();
    }
    synchronized int take() throws InterruptedException {
        while (letter == null) wait();
        int value = letter;
        letter = null;
        notify();
        return value;
    }

    public static void main(String[] args) throws Exception {
        Mailbox box = new Mailbox();
        Thread sender = new Thread(() -> {
            try {
                for (int i = 0; i < 5; i++) box.put(i * 1000);
                Thread.sleep(60_000);
            } catch (InterruptedException e) {
                System.out.println("woken");
            }
        });
        sender.start();
        for (int i = 0; i < 5; i++) System.out.println(box.take());
        Thread.sleep(20);
        sender.interrupt();
        sender.join();
    }
}
