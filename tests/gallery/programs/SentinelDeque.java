// A deque as a circular, doubly linked list with a sentinel node.
public class SentinelDeque {
    static class Link {
        Link prev;
        int item;
        Link next;
    }

    private final Link sentinel = new Link();

    SentinelDeque() {
        sentinel.prev = sentinel;
        sentinel.next = sentinel;
    }

    void addAfter(Link before, int item) {
        Link link = new Link();
        link.item = item;
        link.prev = before;
        link.next = before.next;
        before.next.prev = link;
        before.next = link;
    }

    int remove(Link link) {
        link.prev.next = link.next;
        link.next.prev = link.prev;
        return link.item;
    }

    public static void main(String[] args) {
        SentinelDeque deque = new SentinelDeque();
        for (int i = 1; i <= 3; i++) {
            deque.addAfter(deque.sentinel, -i);
            deque.addAfter(deque.sentinel.prev, i);
        }
        System.out.println("removed " + deque.remove(deque.sentinel.next));
        for (Link p = deque.sentinel.next; p != deque.sentinel; p = p.next) {
            System.out.println(p.item);
        }
    }
}
