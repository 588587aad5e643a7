package java.lang;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import sun.nio.fs.VmProvider;

/** The patches, as VmPatches describes them, that put the library's files on VmFiles. */
class VmFilePatches {
    private static final String TIME_ZONES = "/jdk/lib/tzdb.dat";
    private static final int EXISTS = 1;
    private static final int REGULAR = 2;
    private static final int FOLDER = 4;
    private static final int EXECUTE = 1;
    private static final int READ_ONLY = 1;
    private static final int FOLDER_LENGTH = 4096;

    private static int readByte(FileDescriptor descriptor) throws IOException {
        byte[] one = new byte[1];
        return VmFiles.read(VmFiles.number(descriptor), one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    static void FileCleanable_register(FileDescriptor descriptor) {}

    static void FileDescriptor_close0(FileDescriptor descriptor) {
        VmFiles.close(VmFiles.number(descriptor));
        VmFiles.attach(descriptor, -1);
    }

    // Streams

    static void FileInputStream_open0(FileInputStream stream, String name) throws IOException {
        VmFiles.attach(stream.getFD(), name.equals(TIME_ZONES) ? VmFiles.openFromLibrary(name)
                                                               : VmFiles.openOrThrow(name, VmFiles.READ));
    }

    static int FileInputStream_readBytes(FileInputStream stream, byte[] bytes, int start, int count)
        throws IOException {
        return VmFiles.read(VmFiles.number(stream.getFD()), bytes, start, count);
    }

    static int FileInputStream_read0(FileInputStream stream) throws IOException {
        return readByte(stream.getFD());
    }

    static int FileInputStream_available0(FileInputStream stream) throws IOException {
        return VmFiles.available(VmFiles.number(stream.getFD()));
    }

    static long FileInputStream_skip0(FileInputStream stream, long count) throws IOException {
        long skipped = 0;
        while (skipped < count && FileInputStream_read0(stream) >= 0)
            skipped++;
        return skipped;
    }

    // With these two, readAllBytes takes its general path.
    static long FileInputStream_length0(FileInputStream stream) {
        return 0;
    }

    static long FileInputStream_position0(FileInputStream stream) {
        return 0;
    }

    static void FileOutputStream_open0(FileOutputStream stream, String name, boolean append)
        throws IOException {
        VmFiles.attach(stream.getFD(),
                       VmFiles.openOrThrow(name, append ? VmFiles.APPEND : VmFiles.REPLACE));
    }

    static void FileOutputStream_writeBytes(FileOutputStream stream, byte[] bytes, int start,
                                            int count, boolean append) throws IOException {
        VmFiles.write(VmFiles.number(stream.getFD()), bytes, start, count);
    }

    static void FileOutputStream_write(FileOutputStream stream, int value, boolean append)
        throws IOException {
        FileOutputStream_writeBytes(stream, new byte[] {(byte) value}, 0, 1, append);
    }

    // RandomAccessFile

    static void RandomAccessFile_open0(RandomAccessFile file, String name, int mode)
        throws IOException {
        int number = VmFiles.openOrThrow(name, mode == READ_ONLY ? VmFiles.READ : VmFiles.UPDATE);
        VmFiles.attach(file.getFD(), number);
    }

    static int RandomAccessFile_read0(RandomAccessFile file) throws IOException {
        return readByte(file.getFD());
    }

    static int RandomAccessFile_readBytes(RandomAccessFile file, byte[] bytes, int start, int count)
        throws IOException {
        return VmFiles.read(VmFiles.number(file.getFD()), bytes, start, count);
    }

    static void RandomAccessFile_write0(RandomAccessFile file, int value) throws IOException {
        RandomAccessFile_writeBytes(file, new byte[] {(byte) value}, 0, 1);
    }

    static void RandomAccessFile_writeBytes(RandomAccessFile file, byte[] bytes, int start,
                                            int count) throws IOException {
        VmFiles.write(VmFiles.number(file.getFD()), bytes, start, count);
    }

    static long RandomAccessFile_getFilePointer(RandomAccessFile file) throws IOException {
        return VmFiles.position(VmFiles.number(file.getFD()));
    }

    static void RandomAccessFile_seek0(RandomAccessFile file, long position) throws IOException {
        VmFiles.seek(VmFiles.number(file.getFD()), position);
    }

    static long RandomAccessFile_length(RandomAccessFile file) throws IOException {
        return VmFiles.length(VmFiles.number(file.getFD()));
    }

    static void RandomAccessFile_setLength(RandomAccessFile file, long length) throws IOException {
        VmFiles.resize(VmFiles.number(file.getFD()), length);
        file.seek(Math.min(length, file.getFilePointer()));
    }

    // File

    private static String pathOf(File file) {
        return VmFiles.resolve(file.getPath());
    }

    static int UnixFileSystem_getBooleanAttributes0(Object system, File file) {
        if (VmFiles.size(pathOf(file)) >= 0)
            return EXISTS | REGULAR;
        return !file.getPath().isEmpty() && VmFiles.isFolder(pathOf(file)) ? EXISTS | FOLDER : 0;
    }

    static boolean UnixFileSystem_checkAccess(Object system, File file, int access) {
        return access == EXECUTE ? file.isDirectory() : file.exists();
    }

    static long UnixFileSystem_getLength(Object system, File file) {
        return file.isDirectory() ? FOLDER_LENGTH : Math.max(VmFiles.size(pathOf(file)), 0);
    }

    /** Folders keep no times, so all date from the start of the run. */
    static long UnixFileSystem_getLastModifiedTime(Object system, File file) {
        return file.exists() ? Vm.startTime() + VmFiles.modified(pathOf(file)) / 1_000_000 : 0;
    }

    static long UnixFileSystem_getNameMax0(Object system, String path) {
        return 255;
    }

    static String UnixFileSystem_canonicalize0(Object system, String path) {
        return VmFiles.resolve(path);
    }

    static boolean UnixFileSystem_delete0(Object system, File file) {
        return VmFiles.remove(pathOf(file));
    }

    static boolean UnixFileSystem_rename0(Object system, File from, File to) {
        return VmFiles.move(pathOf(from), pathOf(to));
    }

    static String[] UnixFileSystem_list(Object system, File folder) {
        return folder.isDirectory() ? VmFiles.list(pathOf(folder)) : null;
    }

    static boolean UnixFileSystem_createDirectory(Object system, File folder) {
        return VmFiles.makeFolder(pathOf(folder));
    }

    static boolean UnixFileSystem_createFileExclusively(Object system, String name)
        throws IOException {
        if (VmFiles.exists(VmFiles.resolve(name)))
            return false;
        if (!VmFiles.hasParent(VmFiles.resolve(name)))
            throw new IOException("No such file or directory");
        VmFiles.close(VmFiles.openOrThrow(name, VmFiles.REPLACE));
        return true;
    }

    // java.nio

    static void FileChannelImpl_clinit() {}

    static Object FileChannelImpl_open(FileDescriptor descriptor, String path, boolean readable,
                                       boolean writable, boolean direct, Object owner) {
        return new VmChannel(VmFiles.number(descriptor), readable, writable,
                             (java.io.Closeable) owner);
    }

    /** Splitting would map the file. */
    static Object FileChannelLinesSpliterator_trySplit(Object lines) {
        return null;
    }

    static Object FileSystems_getDefault() {
        return VmProvider.fileSystem();
    }

    static void UnixNativeDispatcher_clinit() {}

    static byte[] UnixNativeDispatcher_getcwd() {
        return Vm.directory().getBytes(StandardCharsets.UTF_8);
    }

    static boolean UnixFileSystemProvider_exists(Object provider, Path path) {
        return VmFiles.exists(VmProvider.resolve(path));
    }

    static boolean UnixFileSystemProvider_isDirectory(Object provider, Path path) {
        return VmFiles.isFolder(VmProvider.resolve(path));
    }

    static boolean UnixFileSystemProvider_isRegularFile(Object provider, Path path) {
        return VmFiles.size(VmProvider.resolve(path)) >= 0;
    }

    static Path UnixPath_toRealPath(Path path, Object options) throws IOException {
        VmProvider.INSTANCE.checkAccess(path);
        return Path.of(VmProvider.resolve(path));
    }
}
