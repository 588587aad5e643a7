// An abstract class, an interface and overriding, in an array of employees.
public class Payroll {
    public static void main(String[] args) {
        Employee[] staff = new Employee[4];
        Manager boss = new Manager("Grace", 5200, 800);
        staff[0] = boss;
        staff[1] = new Salaried("Hugo", 3900);
        staff[2] = new Hourly("Iris", 22.5, 120);
        staff[3] = new Hourly("Jon", 18, 80);

        double total = 0;
        for (Employee e : staff) {
            if (e != boss) {
                e.manager = boss;
            }
            total += e.pay();
        }
        System.out.println(Employee.hired + " employees cost " + total);
    }
}

interface Payable {
    double pay();
}

abstract class Employee implements Payable {
    static int hired = 0;
    final String name;
    Manager manager;

    Employee(String name) {
        this.name = name;
        hired++;
    }
}

class Salaried extends Employee {
    private double salary;

    Salaried(String name, double salary) {
        super(name);
        this.salary = salary;
    }

    public double pay() {
        return salary;
    }
}

class Manager extends Salaried {
    private double bonus;

    Manager(String name, double salary, double bonus) {
        super(name, salary);
        this.bonus = bonus;
    }

    @Override
    public double pay() {
        return super.pay() + bonus;
    }
}

class Hourly extends Employee {
    private double rate;
    private int hours;

    Hourly(String name, double rate, int hours) {
        super(name);
        this.rate = rate;
        this.hours = hours;
    }

    public double pay() {
        return rate * hours;
    }
}
