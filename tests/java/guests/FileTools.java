import java.io.*;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Stream;

public class FileTools {
    interface Action { Object run() throws Exception; }

    static void show(Action action) {
        try {
            System.out.println(action.run());
        } catch (Exception e) {
            System.out.println(e);
        }
    }

    static void paths() throws IOException {
        Path marks = Path.of("term/one/marks.csv");
        show(() -> Files.writeString(marks, "x"));
        Files.createDirectories(marks.getParent());
        Files.write(marks, List.of("ann,71", "bøb,48"));
        Files.writeString(marks, "cy,90\n", StandardOpenOption.APPEND);
        show(() -> Files.readAllLines(marks) + " " + Files.size(marks));
        try (Stream<String> lines = Files.lines(marks); Scanner in = new Scanner(marks)) {
            System.out.println(lines.count() + in.nextLine());
        }
        show(() -> Files.createFile(marks));
        show(() -> Files.copy(marks, marks.resolveSibling("copy.csv")));
        show(() -> Files.move(Path.of("term/one"), Path.of("term/two")));
        show(() -> Files.walk(Path.of("term")).sorted().toList());
        show(() -> Files.readString(marks));
        show(() -> Files.deleteIfExists(Path.of("term")));
        show(() -> Files.isRegularFile(Path.of("term/two/../two/copy.csv")) + " " + Files.exists(marks));
        show(() -> Files.newDirectoryStream(Path.of("term/two"), "c*.csv").iterator().next());
        show(() -> Files.deleteIfExists(Files.createTempFile("a", ".txt")));
    }

    static void records() throws IOException {
        try (RandomAccessFile file = new RandomAccessFile("records", "rw")) {
            file.writeUTF("first");
            file.seek(12);
            file.writeInt(7);
            file.seek(2);
            file.write('F');
            file.seek(0);
            System.out.println(file.readUTF() + file.read() + " " + file.length());
            FileChannel channel = file.getChannel();
            ByteBuffer buffer = ByteBuffer.allocate(4);
            channel.read(buffer, 12);
            file.setLength(3);
            System.out.println(buffer.getInt(0) + " " + channel.position() + " " + channel.size());
        }
        show(() -> {
            new RandomAccessFile("records", "r").write(1);
            return "written";
        });
    }

    static void folders() throws IOException {
        File folder = new File("a/b"), file = new File(folder, "c");
        show(() -> new FileWriter(file));
        show(() -> folder.mkdir() + " " + folder.mkdirs() + " " + file.createNewFile());
        show(() -> new FileReader(folder));
        show(() -> folder.delete() + " " + file.renameTo(new File("a/d")) + " " + folder.delete());
        show(() -> List.of(new File("a").list()) + " " + new File("a").isDirectory());
        try (Writer deleted = new FileWriter("gone")) {
            new File("gone").delete();
            new File("new").createNewFile();
            deleted.write("lost");
        }
        show(() -> new File("new").length());
    }

    public static void main(String[] args) throws IOException {
        paths();
        records();
        folders();
    }
}
