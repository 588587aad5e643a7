import java.io.*;

public class Stamps {
    static File write(String name) throws Exception {
        Thread.sleep(30);
        try (Writer writer = new FileWriter(name, true)) {
            writer.write(name);
        }
        return new File(name);
    }

    public static void main(String[] args) throws Exception {
        File first = write("first"), second = write("second");
        System.out.println(first.lastModified() < second.lastModified());
        System.out.println(write("first").lastModified() > second.lastModified());
        System.out.println(first.lastModified() <= System.currentTimeMillis());
    }
}
