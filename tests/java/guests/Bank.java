public class Bank {
    static class Overdrawn extends Exception {
        Overdrawn(String message) {
            super(message);
        }
    }
    double balance = 10;
    void withdraw(double amount) throws Overdrawn {
        if (amount > balance) throw new Overdrawn("short by " + (amount - balance));
        balance -= amount;
    }

    public static void main(String[] args) throws Exception {
        Bank bank = new Bank();
        try {
            bank.withdraw(4);
            bank.withdraw(7);
        } catch (Overdrawn e) {
            e.printStackTrace();
            throw new IllegalStateException("closed", e);
        } finally {
            System.out.println(bank.balance);
        }
    }
}
