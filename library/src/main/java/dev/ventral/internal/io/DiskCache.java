package dev.ventral.internal.io;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * The cache: named arrays under a key, one file each.
 *
 * <p>An entry is renamed into place whole, so processes can share a folder. It ends in a checksum
 * of its key and content, which stands in for syncing: a damaged entry is simply absent.
 */
public final class DiskCache {
  private static final int PIECE = 1 << 16;

  private final Path folder;

  /** Opens a folder, which need not exist yet. */
  public DiskCache(Path folder) {
    if (Files.exists(folder) && !Files.isDirectory(folder)) {
      throw new IllegalArgumentException("the cache %s is a file; name a folder".formatted(folder));
    }
    this.folder = folder;
    AtomicFile.sweep(unfinished());
  }

  public Optional<Map<String, Array>> get(String key) {
    Path file = fileOf(key);
    try (FileChannel channel = FileChannel.open(file)) {
      CheckedInputStream checked =
          new CheckedInputStream(
              new BufferedInputStream(java.nio.channels.Channels.newInputStream(channel), PIECE),
              checksumOf(key));
      DataInputStream in = new DataInputStream(checked);
      Map<String, Array> arrays = new LinkedHashMap<>();
      for (int count = in.readInt(); count > 0; count--) {
        arrays.put(in.readUTF(), readArray(in, channel.size()));
      }
      return checked.getChecksum().getValue() == in.readLong()
          ? Optional.of(arrays)
          : Optional.empty();
    } catch (IOException | IllegalArgumentException | ArithmeticException absentOrDamaged) {
      return Optional.empty();
    }
  }

  public void put(String key, Map<String, Array> arrays) {
    try {
      AtomicFile.writeUnsynced(fileOf(key), unfinished(), out -> write(key, arrays, out));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  public void remove(String key) {
    try {
      Files.deleteIfExists(fileOf(key));
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private static void write(String key, Map<String, Array> arrays, OutputStream file)
      throws IOException {
    try (CheckedOutputStream checked = new CheckedOutputStream(file, checksumOf(key))) {
      DataOutputStream out = new DataOutputStream(checked);
      out.writeInt(arrays.size());
      for (Map.Entry<String, Array> entry : arrays.entrySet()) {
        out.writeUTF(entry.getKey());
        out.writeByte(entry.getValue().shape().rank());
        for (int extent : entry.getValue().shape().extents()) {
          out.writeInt(extent);
        }
        Npy.writeValues(entry.getValue().data(), out);
      }
      out.writeLong(checked.getChecksum().getValue());
    }
  }

  private static Array readArray(DataInputStream in, long fileSize) throws IOException {
    int[] extents = new int[in.readUnsignedByte()];
    for (int axis = 0; axis < extents.length; axis++) {
      extents[axis] = in.readInt();
    }
    Shape shape = Shape.of(extents);
    if (shape.size() > fileSize / Float.BYTES) {
      throw new EOFException("an array is larger than its file");
    }
    Array array = Array.zeros(shape);
    FloatBuffer values = FloatBuffer.wrap(array.data());
    byte[] piece = new byte[PIECE];
    while (values.hasRemaining()) {
      int bytes = Math.min(PIECE / Float.BYTES, values.remaining()) * Float.BYTES;
      in.readFully(piece, 0, bytes);
      values.put(ByteBuffer.wrap(piece, 0, bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer());
    }
    return array;
  }

  private static CRC32C checksumOf(String key) {
    CRC32C checksum = new CRC32C();
    checksum.update(key.getBytes(StandardCharsets.US_ASCII));
    return checksum;
  }

  private Path fileOf(String key) {
    return folder.resolve(key.substring(0, 2)).resolve(key);
  }

  /** Unfinished entries lie together at the top, so that a sweep need not list the whole cache. */
  private Path unfinished() {
    return folder.resolve("entry");
  }

  private RuntimeException failure(IOException cause) {
    if (Thread.currentThread().isInterrupted()) {
      return new CancellationException("the job was cancelled");
    }
    return new UncheckedIOException(
        "cannot write to the cache %s (%s); free some space, or choose another folder"
            .formatted(folder, cause.getMessage()),
        cause);
  }
}
