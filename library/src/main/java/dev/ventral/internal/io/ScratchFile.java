package dev.ventral.internal.io;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicLong;

/** Numbers parked on disk in a file that vanishes when it is closed or the process dies. */
public final class ScratchFile implements AutoCloseable {
  private static final int WORDS_AT_ONCE = 1 << 16;
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(
          () -> ByteBuffer.allocateDirect(4 * WORDS_AT_ONCE).order(ByteOrder.nativeOrder()));

  private final Path folder;
  private final FileChannel channel;
  private final AtomicLong words = new AtomicLong();

  /** Opens a new file in the given folder or, with none, in the system's temporary one. */
  public ScratchFile(Optional<Path> preferred) {
    folder = preferred.orElseGet(() -> Path.of(System.getProperty("java.io.tmpdir")));
    try {
      Files.createDirectories(folder);
      channel =
          FileChannel.open(
              Files.createTempFile(folder, "ventral", ".scratch"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Writes values at the end, and returns their position, counted in values. */
  public long append(float[] values) {
    return append(
        values.length, (buffer, done, count) -> buffer.asFloatBuffer().put(values, done, count));
  }

  /** Writes values at the end, and returns their position, counted in values. */
  public long append(int[] values) {
    return append(
        values.length, (buffer, done, count) -> buffer.asIntBuffer().put(values, done, count));
  }

  private long append(int length, Copy fill) {
    long start = words.getAndAdd(length);
    inPieces(
        length,
        (buffer, done, count) -> {
          fill.run(buffer, done, count);
          while (buffer.hasRemaining()) {
            channel.write(buffer, 4 * (start + done) + buffer.position());
          }
        });
    return start;
  }

  /** Reads back some values. */
  public void read(long position, float[] into, int offset, int length) {
    read(
        position,
        length,
        (buffer, done, count) -> buffer.asFloatBuffer().get(into, offset + done, count));
  }

  /** Reads back enough values to fill an array. */
  public void read(long position, int[] into) {
    read(
        position,
        into.length,
        (buffer, done, count) -> buffer.asIntBuffer().get(into, done, count));
  }

  private void read(long start, int length, Copy drain) {
    inPieces(
        length,
        (buffer, done, count) -> {
          while (buffer.hasRemaining()) {
            if (channel.read(buffer, 4 * (start + done) + buffer.position()) < 0) {
              throw new EOFException("the file was cut short");
            }
          }
          drain.run(buffer.flip(), done, count);
        });
  }

  @Override
  public void close() {
    try {
      channel.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void inPieces(int length, Copy copy) {
    try {
      for (int done = 0, count; done < length; done += count) {
        count = Math.min(WORDS_AT_ONCE, length - done);
        copy.run(BUFFER.get().clear().limit(4 * count), done, count);
      }
    } catch (java.nio.channels.ClosedByInterruptException e) {
      throw new CancellationException("the job was cancelled");
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException(
        "cannot keep working data in %s (%s); free some space there, or choose a cache folder with room"
            .formatted(folder, cause.getMessage()),
        cause);
  }

  private interface Copy {
    void run(ByteBuffer buffer, int done, int count) throws IOException;
  }
}
