package dev.ventral.internal.io;

import dev.ventral.engine.SparseArray;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import org.apache.commons.io.IOUtils;

/** Writes sparse rows as the archive that {@code scipy.sparse.load_npz} reads. */
public final class CsrFile {
  private static final int COPIED_BYTES = 1 << 18;

  private CsrFile() {}

  /**
   * Writes chunks of rows in order and returns the number of rows.
   *
   * <p>A zip takes one member at a time, so the three growing arrays wait on the target's disk.
   */
  public static long write(Iterator<SparseArray> chunks, Path target) throws IOException {
    long rows = 0;
    long entries = 0;
    int width = 0;
    try (AtomicFile file = AtomicFile.create(target);
        Staging staging = Staging.beside(target)) {
      try (OutputStream data = Files.newOutputStream(staging.resolve("data"));
          OutputStream indices = Files.newOutputStream(staging.resolve("indices"));
          OutputStream starts = Files.newOutputStream(staging.resolve("indptr"))) {
        starts.write(longs(0));
        byte[] bytes = new byte[0];
        while (chunks.hasNext()) {
          SparseArray chunk = chunks.next();
          int height = chunk.shape().rows();
          int size = chunk.entries() * Integer.BYTES;
          if (bytes.length < Math.max(size, height * Long.BYTES)) {
            bytes = new byte[Math.max(size, height * Long.BYTES)];
          }
          littleEndian(bytes).asFloatBuffer().put(chunk.values(), 0, chunk.entries());
          data.write(bytes, 0, size);
          littleEndian(bytes).asIntBuffer().put(chunk.columns(), 0, chunk.entries());
          indices.write(bytes, 0, size);
          LongBuffer ends = littleEndian(bytes).asLongBuffer();
          for (int row = 1; row <= height; row++) {
            ends.put(entries + chunk.starts()[row]);
          }
          starts.write(bytes, 0, height * Long.BYTES);
          rows += height;
          entries += chunk.entries();
          width = chunk.shape().columns();
        }
      } catch (IOException e) {
        throw Failures.cannotWrite(target, e);
      }
      try (NpzWriter npz = new NpzWriter(file.stream())) {
        start(npz, "format", "|S3").write("csr".getBytes(StandardCharsets.US_ASCII));
        start(npz, "shape", "<i8", 2).write(longs(rows, width));
        move(staging.resolve("data"), start(npz, "data", Npy.FLOAT32, entries));
        move(staging.resolve("indices"), start(npz, "indices", "<i4", entries));
        move(staging.resolve("indptr"), start(npz, "indptr", "<i8", rows + 1));
      }
      file.commit();
    }
    return rows;
  }

  /** Deletes each array as soon as it is copied, so that the disk never holds them all twice. */
  private static void move(Path staged, OutputStream out) throws IOException {
    try (InputStream in = Files.newInputStream(staged)) {
      IOUtils.copy(in, out, COPIED_BYTES);
    }
    Files.delete(staged);
  }

  private static OutputStream start(NpzWriter npz, String key, String type, long... shape)
      throws IOException {
    OutputStream out = npz.array(key);
    out.write(NpyHeader.encode(type, shape));
    return out;
  }

  private static byte[] longs(long... values) {
    byte[] bytes = new byte[values.length * Long.BYTES];
    littleEndian(bytes).asLongBuffer().put(values);
    return bytes;
  }

  private static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
