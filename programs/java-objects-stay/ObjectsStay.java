public class ObjectsStay {
    static class Node {
        int value;
        Node next;
    }

    static Node build() {
        Node head = null;
        for (int i = 3; i > 0; i--) {
            Node node = new Node();
            node.value = i;
            node.next = head;
            head = node;
        }
        return head;
    }

    public static void main(String[] args) {
        Node list = build();
        list = null;
        System.gc();
        System.out.println("collected");
    }
}
