import java.util.*;

public class Grades {
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(System.in);
        String name = in.nextLine();
        double total = 0;
        int count = in.nextInt();
        for (int i = 0; i < count; i++) total += in.nextDouble();
        System.out.printf("%s: %.2f%n", name, total / count);
        try {
            in.nextInt();
        } catch (InputMismatchException e) {
            System.out.println("not a number: " + in.next());
        }
        System.out.println(in.hasNext());
        in.nextInt();
    }
}
