import java.util.*;

public class Money {
    public static void main(String[] args) throws Exception {
        System.out.println(System.console());
        System.out.println(new java.text.DecimalFormat("#,##0.00").format(1234.5) + " "
            + java.text.NumberFormat.getPercentInstance().format(0.256) + " "
            + java.text.NumberFormat.getCurrencyInstance(Locale.US).format(19.999));
    }
}
