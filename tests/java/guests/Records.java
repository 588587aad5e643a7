import java.util.*;

public class Records {
    sealed interface Item permits Book, Empty {}
    record Book(String title, int year, double price, char shelf, long id, boolean lent)
        implements Item {}
    record Empty() implements Item {}

    public static void main(String[] args) throws Exception {
        Item a = new Book("Emma", 1815, 7.5, 'c', 1L << 40, true),
             b = new Book("Emma", 1815, 7.5, 'c', 1L << 40, true);
        System.out.println(a + " " + a.equals(b) + a.equals(new Empty()) + a.hashCode()
            + new Empty() + Set.of(a).contains(b));
        if (a instanceof Book book && book.year() > 1800) System.out.println(book.title());
    }
}
