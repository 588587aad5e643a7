public class Initialisers {
    static int say(String text) {
        System.out.println(text);
        return 1;
    }
    static class Parent {
        static int a = say("parent static");
        int b = say("parent field");
        Parent() {
            show();
        }
        void show() {}
    }
    static class Child extends Parent {
        static final int CONSTANT = 5;
        static int c = say("child static");
        int d = 7;
        void show() {
            say("d is " + d);
        }
    }
    static class Broken { static int value = 1 / (say("broken") - 1); }

    public static void main(String[] args) throws Exception {
        System.out.println(Child.CONSTANT);
        new Child().show();
        for (int i = 0; i < 2; i++) try {
                Broken.value++;
            } catch (LinkageError e) {
                System.out.println(e);
            }
    }
}
