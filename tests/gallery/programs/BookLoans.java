// A lending library: objects as map keys, an Iterator, an Optional and a stream.
import java.util.*;

public class BookLoans {
    record Book(String title, int year) {}

    private final List<Book> shelf = new LinkedList<>();
    private final Map<Book, String> loans = new LinkedHashMap<>();

    Optional<Book> lend(String title, String reader) {
        Iterator<Book> it = shelf.iterator();
        while (it.hasNext()) {
            Book book = it.next();
            if (book.title().equals(title)) {
                it.remove();
                loans.put(book, reader);
                return Optional.of(book);
            }
        }
        return Optional.empty();
    }

    public static void main(String[] args) {
        BookLoans library = new BookLoans();
        library.shelf.add(new Book("Emma", 1815));
        library.shelf.add(new Book("Dracula", 1897));
        library.shelf.add(new Book("Ulysses", 1922));
        library.shelf.add(new Book("Beloved", 1987));

        Optional<Book> first = library.lend("Ulysses", "Sam");
        Optional<Book> second = library.lend("Emma", "Tara");
        Optional<Book> third = library.lend("Emma", "Uri");
        List<String> left = library.shelf.stream().map(Book::title).sorted().toList();
        System.out.println(first.isPresent() + " " + second.isPresent() + " " + third.isPresent());
        System.out.println("On the shelf: " + left);
    }
}
