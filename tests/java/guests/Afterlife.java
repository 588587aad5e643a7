import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;

public class Afterlife {
    static volatile Afterlife revived;
    static int finalized;
    int[] data = {7};

    @Override
    protected void finalize() {
        finalized++;
        revived = this;
        throw new IllegalStateException();
    }

    static void collect() throws InterruptedException {
        System.gc();
        Thread.sleep(100);
        System.runFinalization();
    }

    static void queues() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Object kept = new Object();
        Map<Object, String> map = new WeakHashMap<>();
        map.put(kept, "kept");
        for (int i = 0; i < 5; i++) map.put(new Object(), "lost");
        Reference<Object> weak = new WeakReference<>(new Object(), queue);
        CountDownLatch cleaned = new CountDownLatch(1);
        Cleaner.create().register(new Object(), cleaned::countDown);
        collect();
        cleaned.await();
        System.out.println((queue.remove() == weak) + " " + queue.poll() + " " + weak.enqueue());
        while (map.size() > 1) collect();
        System.out.println(map.get(kept));
    }

    static void finalizers() throws InterruptedException {
        ReferenceQueue<Object> queue = new ReferenceQueue<>();
        Afterlife object = new Afterlife();
        Reference<Object> weak = new WeakReference<>(object);
        Reference<Object> phantom = new PhantomReference<>(object, queue);
        object = null;
        while (revived == null) collect();
        System.out.println(revived.data[0] + " " + weak.get() + " " + queue.poll());
        revived = null;
        collect();
        System.out.println(finalized + " " + (queue.remove() == phantom));
    }

    static void pressure() {
        int size = (int) (Runtime.getRuntime().maxMemory() / 20);
        Reference<Object> weak = new WeakReference<>(new Object());
        for (byte[] garbage; !weak.refersTo(null);) garbage = new byte[100];
        List<Reference<byte[]>> cache = new ArrayList<>();
        for (int i = 0; i < 30; i++) cache.add(new SoftReference<>(new byte[size]));
        System.out.println(cache.get(0).get() + " " + cache.get(29).get().length / size);
    }

    public static void main(String[] args) throws InterruptedException {
        queues();
        finalizers();
        pressure();
    }
}
