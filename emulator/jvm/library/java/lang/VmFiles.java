package java.lang;

import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.TreeSet;
import jdk.internal.access.SharedSecrets;

/**
 * The console, and files in memory. The JVM keeps a flat list of absolute paths. A folder is there
 * if anything lies below it, or if the list has its path with a slash at the end.
 */
public final class VmFiles {
    public static final int READ = 0;
    public static final int REPLACE = 1;
    public static final int APPEND = 2;
    public static final int UPDATE = 3;

    private VmFiles() {}

    public static String resolve(String path) {
        ArrayList<String> parts = new ArrayList<>();
        for (String part : (path.startsWith("/") ? path : Vm.directory() + "/" + path).split("/")) {
            if (part.equals("..") && !parts.isEmpty())
                parts.remove(parts.size() - 1);
            else if (!part.isEmpty() && !part.equals(".") && !part.equals(".."))
                parts.add(part);
        }
        return "/" + String.join("/", parts);
    }

    private static String asFolder(String path) {
        return path.endsWith("/") ? path : path + "/";
    }

    private static TreeSet<String> pathsBelow(String folder) {
        TreeSet<String> paths = new TreeSet<>();
        for (String standing : new String[] {"/tmp/", asFolder(Vm.directory())})
            if (standing.startsWith(folder))
                paths.add(standing);
        String path;
        for (int i = 0; (path = pathBelow(folder, i)) != null; i++)
            paths.add(path);
        return paths;
    }

    // From here to the natives, paths are as `resolve` gives them.

    public static boolean isFolder(String path) {
        return size(path) < 0 && !pathsBelow(asFolder(path)).isEmpty();
    }

    public static boolean exists(String path) {
        return size(path) >= 0 || isFolder(path);
    }

    private static String parentOf(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    public static boolean hasParent(String path) {
        return !pathsBelow(parentOf(path)).isEmpty();
    }

    public static String[] list(String path) {
        String folder = asFolder(path);
        TreeSet<String> names = new TreeSet<>();
        for (String below : pathsBelow(folder))
            names.add(below.substring(folder.length()).split("/")[0]);
        names.remove("");
        return names.toArray(new String[0]);
    }

    private static boolean create(String path) {
        int number = open(path, UPDATE);
        close(number);
        return number >= 0;
    }

    public static boolean makeFolder(String path) {
        return !exists(path) && hasParent(path) && create(asFolder(path));
    }

    /** A folder that was there only for what lay in it must outlast that. */
    private static void keepParent(String path) {
        if (!hasParent(path))
            create(parentOf(path));
    }

    public static boolean remove(String path) {
        boolean removed = delete(path) || (list(path).length == 0 && delete(asFolder(path)));
        if (removed)
            keepParent(path);
        return removed;
    }

    public static boolean move(String from, String to) {
        boolean isFolder = isFolder(from);
        if (!exists(from) || !hasParent(to) || to.startsWith(asFolder(from)))
            return false;
        if (from.equals(to))
            return true;
        if (exists(to) && (isFolder != isFolder(to) || !remove(to)))
            return false;
        boolean moved = isFolder || rename(from, to);
        for (String below : pathsBelow(asFolder(from)))
            moved &= rename(below, to + below.substring(from.length()));
        keepParent(from);
        return moved;
    }

    static int number(FileDescriptor descriptor) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().get(descriptor);
    }

    static void attach(FileDescriptor descriptor, int number) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(descriptor, number);
    }

    /** Takes a name as the program wrote it. */
    public static int openOrThrow(String name, int mode) throws FileNotFoundException {
        String path = resolve(name);
        if (isFolder(path))
            throw new FileNotFoundException(name + " (Is a directory)");
        if (size(path) < 0 && (mode == READ || !hasParent(path)))
            throw new FileNotFoundException(name + " (No such file or directory)");
        int number = open(path, mode);
        if (number < 0)
            throw new FileNotFoundException(name + " (Too many open files)");
        return number;
    }

    /** Opens a copy that has no name, and so goes when it is closed. */
    static int openFromLibrary(String path) throws IOException {
        byte[] bytes = Vm.resource(path.substring(1));
        int number = open(path, UPDATE);
        delete(path);
        write(number, bytes, 0, bytes.length);
        seek(number, 0);
        return number;
    }

    private static native int open(String path, int mode);
    static native int read(int number, byte[] bytes, int start, int count) throws IOException;
    static native void write(int number, byte[] bytes, int start, int count) throws IOException;
    static native int available(int number) throws IOException;
    static native int position(int number) throws IOException;
    static native void seek(int number, long position) throws IOException;
    static native int length(int number) throws IOException;
    static native void resize(int number, long length) throws IOException;
    static native void close(int number);
    /** -1 if there is no such file. */
    public static native int size(String path);
    /** In nanoseconds from the start of the run; 0 if there is no such file. */
    static native long modified(String path);
    private static native boolean delete(String path);
    private static native boolean rename(String from, String to);
    /** Null past the last. */
    private static native String pathBelow(String folder, int index);
}
