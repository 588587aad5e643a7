import java.io.*;
import java.util.*;

public class Notes {
    public static void main(String[] args) throws Exception {
        try (PrintWriter out = new PrintWriter(new FileWriter("notes.txt"))) {
            out.println("3 apples");
            out.printf("%d pears%n", 4);
        }
        File file = new File("notes.txt");
        try (Scanner in = new Scanner(file)) {
            while (in.hasNextInt()) System.out.println(in.nextInt() * 2 + in.next());
        }
        System.out.println(file.length() + " " + file.delete() + file.exists());
        try {
            new FileReader("missing.txt");
        } catch (FileNotFoundException e) {
            System.out.println(e.getMessage());
        }
    }
}
