// Shifts the letters of a message, counts them, and shifts them back.
public class CaesarCipher {
    static String shift(String text, int by) {
        StringBuilder result = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isLowerCase(c)) {
                c = (char) ('a' + (c - 'a' + by) % 26);
            }
            result.append(c);
        }
        return result.toString();
    }

    public static void main(String[] args) {
        String message = "meet me at ten";
        String secret = shift(message, 3);

        int[] counts = new int[26];
        for (char letter : secret.toCharArray()) {
            if (letter != ' ') {
                counts[letter - 'a']++;
            }
        }
        System.out.println(secret + " has " + counts['h' - 'a'] + " of h");
        System.out.println(shift(secret, 26 - 3));
    }
}
