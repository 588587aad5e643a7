import java.io.FileOutputStream;
import java.util.ArrayList;

/** Runs away in the manner that its argument names. */
public class Runaway {
    static int descend(int depth) {
        return descend(depth + 1) + 1;
    }

    static void rest() {
        try {
            Thread.sleep(1000000);
        } catch (InterruptedException ignored) {
        }
    }

    public static void main(String[] args) throws Exception {
        byte[] block = new byte[1 << 20];
        var kept = new ArrayList<Object>();
        for (int i = 0; ; i++) {
            switch (args[0]) {
                case "heap" -> kept.add(new int[10000]);
                case "recursion" -> descend(0);
                case "threads" -> {
                    Thread thread = new Thread(Runaway::rest);
                    thread.setDaemon(true);
                    thread.start();
                }
                case "output" -> System.out.write(block);
                case "files" -> new FileOutputStream("file" + i).close();
                case "file" -> new FileOutputStream("file", true).write(block);
                case "copies" -> System.arraycopy(block, 0, block, 1, block.length - 1);
                case "churn" -> block = new byte[1 << 20];
                default -> System.gc();
            }
        }
    }
}
