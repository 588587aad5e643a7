// Builds an expression tree from postfix with a Stack, and evaluates it.
import java.util.Stack;

public class ExpressionTree {
    enum Operator {
        PLUS {
            int apply(int a, int b) {
                return a + b;
            }
        },
        MINUS {
            int apply(int a, int b) {
                return a - b;
            }
        },
        TIMES {
            int apply(int a, int b) {
                return a * b;
            }
        };

        abstract int apply(int a, int b);
    }

    interface Expr {
        int evaluate();
    }

    record Num(int value) implements Expr {
        public int evaluate() {
            return value;
        }
    }

    record Binary(Operator op, Expr left, Expr right) implements Expr {
        public int evaluate() {
            return op.apply(left.evaluate(), right.evaluate());
        }
    }

    public static void main(String[] args) {
        Stack<Expr> stack = new Stack<>();
        for (char c : "73-24*5+*".toCharArray()) {
            if (Character.isDigit(c)) {
                stack.push(new Num(c - '0'));
            } else {
                Expr right = stack.pop();
                Expr left = stack.pop();
                stack.push(new Binary(Operator.values()["+-*".indexOf(c)], left, right));
            }
        }
        Expr tree = stack.pop();
        System.out.println(tree.evaluate());
    }
}
