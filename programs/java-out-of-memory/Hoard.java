public class Hoard {
    static class Node {
        long payload;
        Node next;
    }

    static Node kept;

    public static void main(String[] args) {
        while (true) {
            Node node = new Node();
            node.next = kept;
            kept = node;
        }
    }
}
