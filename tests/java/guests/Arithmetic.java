public class Arithmetic {
    public static void main(String[] args) throws Exception {
        int big = Integer.MAX_VALUE, least = Integer.MIN_VALUE, minus = -1, seven = 7;
        long wide = Long.MIN_VALUE;
        System.out.println((big + 1) + " " + least / minus + " " + least % minus + " " + -seven / 2
            + " " + -seven % 2 + " " + wide / minus);
        System.out.println((seven << 33) + " " + (least >> 4) + " " + (least >>> 4) + " "
            + (wide >> 65) + " " + (wide >>> 3) + " " + (~seven ^ 5 | 8 & big));
        double nan = 0.0 / (seven - 7), huge = 1e30;
        float third = 1f / (seven - 4);
        System.out.println((int) nan + " " + (int) huge + " " + (long) -huge + " "
            + (byte) (seven * 40) + " " + (short) big + " " + (int) (char) minus);
        System.out.println(third + " " + (double) third + " " + third % 0.25f + " " + huge % 7 + " "
            + (nan < 1) + (nan >= 1) + " " + -(0.0 * seven) + " " + (float) wide + " "
            + (0.1 + 0.2 * (seven - 6)));
        long[] cells = {1, 2};
        long copy = cells[0]++ + (cells[1] *= 3);
        int[] ints = {4};
        int old = ints[0]--;
        seven += 1000;
        System.out.println(
            copy + " " + old + " " + seven + " " + (char) ('a' + 2) + Long.compare(wide, copy));
    }
}
