package sun.nio.fs;

import static java.nio.file.StandardOpenOption.*;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.*;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Set;

/** java.nio.file on VmFiles. Paths are still the library's own. */
public final class VmProvider extends LinuxFileSystemProvider {
    public static final VmProvider INSTANCE = new VmProvider();

    public static FileSystem fileSystem() {
        return INSTANCE.theFileSystem();
    }

    public static String resolve(Path path) {
        return VmFiles.resolve(path.toString());
    }

    private static String existing(Path path) throws IOException {
        if (!VmFiles.exists(resolve(path)))
            throw new NoSuchFileException(path.toString());
        return resolve(path);
    }

    private static void checkFree(Path path) throws IOException {
        if (VmFiles.exists(resolve(path)))
            throw new FileAlreadyExistsException(path.toString());
        if (!VmFiles.hasParent(resolve(path)))
            throw new NoSuchFileException(path.toString());
    }

    private static void check(boolean succeeded, Path path) throws IOException {
        if (!succeeded)
            throw new FileSystemException(path.toString(), null, "No space left on device");
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options,
                                      FileAttribute<?>... attributes) throws IOException {
        boolean writes = options.contains(WRITE) || options.contains(APPEND);
        boolean creates = options.contains(CREATE) && !VmFiles.exists(resolve(path));
        if (writes && (creates || options.contains(CREATE_NEW)))
            checkFree(path);
        else if (VmFiles.isFolder(existing(path)))
            throw new FileSystemException(path.toString(), null, "Is a directory");
        int mode = !writes                        ? VmFiles.READ
            : options.contains(APPEND)            ? VmFiles.APPEND
            : options.contains(TRUNCATE_EXISTING) ? VmFiles.REPLACE
                                                  : VmFiles.UPDATE;
        int number;
        try {
            number = VmFiles.openOrThrow(path.toString(), mode);
        } catch (FileNotFoundException tooMany) {
            throw new FileSystemException(path.toString(), null, "Too many open files");
        }
        if (options.contains(DELETE_ON_CLOSE))
            delete(path);
        return new VmChannel(number, !writes || options.contains(READ), writes, null);
    }

    @Override
    public SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options,
                                              FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options);
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        if (!VmFiles.isFolder(existing(path)) && Arrays.asList(modes).contains(AccessMode.EXECUTE))
            throw new AccessDeniedException(path.toString());
    }

    @Override
    public boolean isSameFile(Path left, Path right) throws IOException {
        return left.equals(right) || existing(left).equals(existing(right));
    }

    @Override
    public void createDirectory(Path path, FileAttribute<?>... attributes) throws IOException {
        checkFree(path);
        check(VmFiles.makeFolder(resolve(path)), path);
    }

    @Override
    boolean implDelete(Path path, boolean mustExist) throws IOException {
        if (!mustExist && !VmFiles.exists(resolve(path)))
            return false;
        if (!VmFiles.remove(existing(path)))
            throw new DirectoryNotEmptyException(path.toString());
        return true;
    }

    /** False if the two are one file, and there is nothing to do. */
    private boolean makeWay(Path from, Path to, CopyOption[] options) throws IOException {
        if (existing(from).equals(resolve(to)))
            return false;
        if (Arrays.asList(options).contains(StandardCopyOption.REPLACE_EXISTING) ||
            Arrays.asList(options).contains(StandardCopyOption.ATOMIC_MOVE))
            deleteIfExists(to);
        checkFree(to);
        return true;
    }

    @Override
    public void copy(Path from, Path to, CopyOption... options) throws IOException {
        if (!makeWay(from, to, options))
            return;
        if (isDirectory(from))
            createDirectory(to);
        else
            Files.write(to, Files.readAllBytes(from));
    }

    @Override
    public void move(Path from, Path to, CopyOption... options) throws IOException {
        if (makeWay(from, to, options) && !VmFiles.move(resolve(from), resolve(to)))
            throw new FileSystemException(from.toString(), to.toString(), "Invalid argument");
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path folder,
                                                    DirectoryStream.Filter<? super Path> filter)
        throws IOException {
        if (!VmFiles.isFolder(existing(folder)))
            throw new NotDirectoryException(folder.toString());
        ArrayList<Path> paths = new ArrayList<>();
        for (String name : VmFiles.list(resolve(folder)))
            if (filter.accept(folder.resolve(name)))
                paths.add(folder.resolve(name));
        return new Listing(paths.iterator());
    }

    private record Listing(Iterator<Path> iterator) implements DirectoryStream<Path> {
        @Override
        public void close() {}
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type,
                                                            LinkOption... options)
        throws IOException {
        if (type != BasicFileAttributes.class)
            Vm.unsupported("the owners and permissions of files");
        String name = existing(path);
        boolean isFolder = VmFiles.isFolder(name);
        FileTime time = FileTime.fromMillis(path.toFile().lastModified());
        return type.cast(new Attributes(path.toFile().length(), !isFolder, isFolder, false, false,
                                        time, time, time, name));
    }

    private record Attributes(long size, boolean isRegularFile, boolean isDirectory,
                              boolean isSymbolicLink, boolean isOther, FileTime creationTime,
                              FileTime lastModifiedTime, FileTime lastAccessTime, Object fileKey)
        implements BasicFileAttributes {}
}
