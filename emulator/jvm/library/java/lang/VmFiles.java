package java.lang;

import java.io.FileDescriptor;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import jdk.internal.access.SharedSecrets;

/** The console, and files in memory. There are no folders: a path is only a name. */
final class VmFiles {
    static final int READ = 0;
    static final int REPLACE = 1;
    static final int APPEND = 2;

    private VmFiles() {}

    static String resolve(String path) {
        ArrayList<String> parts = new ArrayList<>();
        for (String part : (path.startsWith("/") ? path : Vm.directory() + "/" + path).split("/")) {
            if (part.equals("..") && !parts.isEmpty())
                parts.remove(parts.size() - 1);
            else if (!part.isEmpty() && !part.equals(".") && !part.equals(".."))
                parts.add(part);
        }
        return "/" + String.join("/", parts);
    }

    static int number(FileDescriptor descriptor) {
        return SharedSecrets.getJavaIOFileDescriptorAccess().get(descriptor);
    }

    static void attach(FileDescriptor descriptor, int number) {
        SharedSecrets.getJavaIOFileDescriptorAccess().set(descriptor, number);
    }

    static int openOrThrow(String name, int mode) throws FileNotFoundException {
        String path = resolve(name);
        int number = open(path, mode);
        if (number >= 0) return number;
        boolean missing = mode == READ && size(path) < 0;
        throw new FileNotFoundException(
            name + (missing ? " (No such file or directory)" : " (Too many open files)"));
    }

    static native int open(String path, int mode);
    static native int read(int number, byte[] bytes, int start, int count) throws IOException;
    static native void write(int number, byte[] bytes, int start, int count) throws IOException;
    static native int available(int number) throws IOException;
    static native void close(int number);
    /** -1 if there is no such file. */
    static native int size(String path);
    static native boolean delete(String path);
}
