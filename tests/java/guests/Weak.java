public class Weak {
    public static void main(String[] args) throws Exception {
        Object kept = new Object();
        java.lang.ref.WeakReference<Object> strong = new java.lang.ref.WeakReference<>(kept),
                                            lost = new java.lang.ref.WeakReference<>(new int[9]);
        System.gc();
        System.out.println((strong.get() == kept) + " " + lost.get());
    }
}
