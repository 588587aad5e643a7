public class Endless {
    static int depth;
    static void dive() {
        depth++;
        dive();
    }

    public static void main(String[] args) throws Exception {
        try {
            dive();
        } catch (StackOverflowError e) {
            System.out.println(e + " " + (depth > 5000));
        }
        System.exit(3);
    }
}
