public class Boxes {
    public static void main(String[] args) throws Exception {
        Integer a = 127, b = 127, c = 128, d = 128;
        Character letter = 'q';
        System.out.println((a == b) + " " + (c == d) + " " + c.equals(d)
            + Double.parseDouble("1e-5") + Long.toHexString(-1) + Integer.toBinaryString(37)
            + Character.toUpperCase(letter) + Float.MAX_VALUE + Boolean.parseBoolean("TRUE"));
    }
}
