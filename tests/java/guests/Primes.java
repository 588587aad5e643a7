public class Primes {
    public static void main(String[] args) throws Exception {
        boolean[] crossed = new boolean[200];
        for (int i = 2; i < 200; i++) {
            if (crossed[i]) continue;
            System.out.print(i + " ");
            for (int j = i * i; j < 200; j += i) crossed[j] = true;
        }
    }
}
