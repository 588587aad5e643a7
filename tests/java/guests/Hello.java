public class Hello {
    public static void main(String[] args) throws Exception {
        System.out.println("Hello, world! " + args.length + " é 漢 😀");
        System.err.println("to stderr");
    }
}
