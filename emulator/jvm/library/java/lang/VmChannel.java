package java.lang;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;

/** A channel on one of VmFiles's descriptors. The library's own needs memory outside the heap. */
public final class VmChannel extends FileChannel {
    private final int number;
    private final boolean readable;
    private final boolean writable;
    private final Closeable owner;

    /** `owner` is the stream that the descriptor belongs to, or null. */
    public VmChannel(int number, boolean readable, boolean writable, Closeable owner) {
        this.number = number;
        this.readable = readable;
        this.writable = writable;
        this.owner = owner;
    }

    private int descriptor() throws IOException {
        if (!isOpen())
            throw new ClosedChannelException();
        return number;
    }

    @Override
    public int read(ByteBuffer buffer) throws IOException {
        if (!readable)
            throw new NonReadableChannelException();
        int count = VmFiles.read(descriptor(), buffer.array(),
                                 buffer.arrayOffset() + buffer.position(), buffer.remaining());
        buffer.position(buffer.position() + Math.max(count, 0));
        return count;
    }

    @Override
    public int write(ByteBuffer buffer) throws IOException {
        if (!writable)
            throw new NonWritableChannelException();
        byte[] bytes = new byte[buffer.remaining()];
        buffer.get(bytes);
        VmFiles.write(descriptor(), bytes, 0, bytes.length);
        return bytes.length;
    }

    @Override
    public long read(ByteBuffer[] buffers, int first, int count) throws IOException {
        long total = 0;
        for (int i = first; i < first + count; i++) {
            int size = read(buffers[i]);
            if (size < 0)
                return total > 0 ? total : size;
            total += size;
        }
        return total;
    }

    @Override
    public long write(ByteBuffer[] buffers, int first, int count) throws IOException {
        long total = 0;
        for (int i = first; i < first + count; i++)
            total += write(buffers[i]);
        return total;
    }

    private int transferAt(ByteBuffer buffer, long position, boolean writes) throws IOException {
        long before = position();
        position(position);
        try {
            return writes ? write(buffer) : read(buffer);
        } finally {
            position(before);
        }
    }

    @Override
    public int read(ByteBuffer buffer, long position) throws IOException {
        return transferAt(buffer, position, false);
    }

    @Override
    public int write(ByteBuffer buffer, long position) throws IOException {
        return transferAt(buffer, position, true);
    }

    @Override
    public long position() throws IOException {
        return VmFiles.position(descriptor());
    }

    @Override
    public FileChannel position(long position) throws IOException {
        if (position < 0)
            throw new IllegalArgumentException();
        VmFiles.seek(descriptor(), position);
        return this;
    }

    @Override
    public long size() throws IOException {
        return VmFiles.length(descriptor());
    }

    @Override
    public FileChannel truncate(long size) throws IOException {
        if (!writable)
            throw new NonWritableChannelException();
        position(Math.min(size, position()));
        VmFiles.resize(descriptor(), Math.min(size, size()));
        return this;
    }

    @Override
    public void force(boolean withMetadata) {}

    @Override
    public long transferTo(long position, long count, WritableByteChannel to) throws IOException {
        ByteBuffer buffer =
            ByteBuffer.allocate((int) Math.max(Math.min(count, size() - position), 0));
        read(buffer, position);
        return to.write(buffer.flip());
    }

    @Override
    public long transferFrom(ReadableByteChannel from, long position, long count)
        throws IOException {
        ByteBuffer buffer = ByteBuffer.allocate(8192);
        long done = 0;
        while (from.read(buffer.clear().limit((int) Math.min(buffer.capacity(), count - done))) > 0)
            done += write(buffer.flip(), position + done);
        return done;
    }

    @Override
    public MappedByteBuffer map(MapMode mode, long position, long size) {
        Vm.unsupported("files mapped into memory");
        return null;
    }

    @Override
    public FileLock lock(long position, long size, boolean shared) {
        Vm.unsupported("locks on files");
        return null;
    }

    @Override
    public FileLock tryLock(long position, long size, boolean shared) {
        return lock(position, size, shared);
    }

    @Override
    protected void implCloseChannel() throws IOException {
        if (owner != null)
            owner.close();
        else
            VmFiles.close(number);
    }
}
