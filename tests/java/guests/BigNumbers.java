import java.math.*;

public class BigNumbers {
    public static void main(String[] args) throws Exception {
        BigInteger factorial = BigInteger.ONE;
        for (int i = 2; i <= 30; i++) factorial = factorial.multiply(BigInteger.valueOf(i));
        System.out.println(factorial + " " + factorial.mod(BigInteger.valueOf(1_000_003)) + " "
            + new BigDecimal("10").divide(new BigDecimal("3"), 8, RoundingMode.HALF_UP));
    }
}
