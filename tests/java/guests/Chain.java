public class Chain {
    static class Node<T> {
        T value;
        Node<T> next;
        Node(T value, Node<T> next) {
            this.value = value;
            this.next = next;
        }
    }

    public static void main(String[] args) throws Exception {
        Node<String> head = null, reversed = null;
        for (int i = 0; i < 30; i++) head = new Node<>("n" + i, head);
        for (; head != null; head = head.next) reversed = new Node<>(head.value, reversed);
        for (; reversed != null; reversed = reversed.next) System.out.print(reversed.value);
    }
}
