// Accounts with inheritance, a static member, references and an exception.
#include <iostream>
#include <stdexcept>
#include <string>
#include <vector>
using namespace std;

class Account {
  protected:
    static int nextNumber;
    int number;
    string owner;
    double balance;
    vector<double> history;

  public:
    Account(string owner, double opening) : number(nextNumber++), owner(owner), balance(opening) {}
    virtual ~Account() {}

    void deposit(double amount) {
        balance += amount;
        history.push_back(amount);
    }

    void withdraw(double amount) {
        if (amount > balance)
            throw runtime_error(owner + " has too little");
        deposit(-amount);
    }

    virtual void endOfMonth() {
        withdraw(2);
    }

    friend ostream &operator<<(ostream &out, const Account &a) {
        return out << a.number << " " << a.owner << " " << a.balance;
    }
};

int Account::nextNumber = 1001;

class SavingsAccount : public Account {
    double rate;

  public:
    SavingsAccount(string owner, double opening, double rate)
        : Account(owner, opening), rate(rate) {}

    void endOfMonth() override {
        deposit(balance * rate);
    }
};

void transfer(Account &from, Account &to, double amount) {
    from.withdraw(amount);
    to.deposit(amount);
}

int main() {
    Account current("Noor", 150);
    SavingsAccount savings("Pavel", 900, 0.01);
    try {
        transfer(current, savings, 100);
        transfer(current, savings, 100);
    } catch (const runtime_error &error) {
        cout << error.what() << endl;
    }
    Account *accounts[] = {&current, &savings};
    for (Account *account : accounts) {
        account->endOfMonth();
        cout << *account << endl;
    }
    return 0;
}
