public class Deep {
    static int depth;

    static void dive(int n) {
        depth = n;
        dive(n + 1);
    }

    public static void main(String[] args) {
        try {
            dive(1);
        } catch (StackOverflowError error) {
            System.out.println("caught at depth " + depth);
        }
    }
}
