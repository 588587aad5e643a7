public class Switches {
    public static void main(String[] args) throws Exception {
        for (String word : new String[] {"Aa", "BB", "c"}) switch (word) {
                case "Aa":
                    System.out.print(1);
                case "BB":
                    System.out.print(2);
                    break;
                default:
                    System.out.print(3);
            }
    outer:
        for (int i = -2; i < 2000; i += i < 5 ? 1 : 995) {
            switch (i) {
                case -1:
                    continue outer;
                case 1000:
                    break outer;
                default:
            } System.out.print(switch (i) { case 0, 1 -> 'a'; case 2 -> 'b'; case 3 -> 'c'; default -> '?'; }); }
}
}
