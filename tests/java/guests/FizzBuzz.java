public class FizzBuzz {
    public static void main(String[] args) throws Exception {
        for (int i = 1; i <= 15; i++)
            System.out.println(i % 15 == 0 ? "FizzBuzz"
                    : i % 3 == 0           ? "Fizz"
                    : i % 5 == 0           ? "Buzz"
                                           : "" + i);
    }
}
