// A generic queue of linked nodes, with an iterator of its own.
import java.util.Iterator;

public class LinkedQueue<T> implements Iterable<T> {
    private class Node {
        T item;
        Node next;
    }

    private Node first;
    private Node last;
    private int size;

    public void enqueue(T item) {
        Node node = new Node();
        node.item = item;
        if (last == null) {
            first = node;
        } else {
            last.next = node;
        }
        last = node;
        size++;
    }

    public T dequeue() {
        T item = first.item;
        first = first.next;
        if (first == null) {
            last = null;
        }
        size--;
        return item;
    }

    @Override
    public Iterator<T> iterator() {
        return new Iterator<T>() {
            private Node current = first;

            public boolean hasNext() {
                return current != null;
            }

            public T next() {
                T item = current.item;
                current = current.next;
                return item;
            }
        };
    }

    public static void main(String[] args) {
        LinkedQueue<String> line = new LinkedQueue<>();
        for (String name : "Ada Bo Cy Dina Emil Fay".split(" ")) {
            line.enqueue(name);
        }
        line.enqueue(line.dequeue());
        System.out.println("served " + line.dequeue());
        for (String name : line) {
            System.out.println(name + " waits");
        }
    }
}
