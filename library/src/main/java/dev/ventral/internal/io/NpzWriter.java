package dev.ventral.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDateTime;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a NumPy {@code .npz} archive. The same arrays always give the same bytes. */
public final class NpzWriter implements Closeable {
  private static final LocalDateTime FIXED_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** The default of 512 costs a native call for every 128 values. */
  private static final int BUFFER_BYTES = 1 << 16;

  private final ZipOutputStream zip;

  /** Starts an archive, which closes the stream when it is closed. */
  public NpzWriter(OutputStream out) {
    zip =
        new ZipOutputStream(out) {
          {
            buf = new byte[BUFFER_BYTES];
          }
        };
    zip.setLevel(Deflater.NO_COMPRESSION); // Floats shrink little, and slowly.
  }

  /** Starts an array and returns the stream for its {@code .npy} bytes, which is left open. */
  public OutputStream array(String key) throws IOException {
    ZipEntry entry = new ZipEntry(key + ".npy");
    entry.setTimeLocal(FIXED_TIME);
    zip.putNextEntry(entry);
    return zip;
  }

  @Override
  public void close() throws IOException {
    zip.close();
  }
}
