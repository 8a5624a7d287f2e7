package dev.ventral.internal.io;

import dev.ventral.engine.SparseArray;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Iterator;

/** Writes sparse rows as the archive that {@code scipy.sparse.load_npz} reads. */
public final class CsrFile {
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
        while (chunks.hasNext()) {
          SparseArray chunk = chunks.next();
          long before = entries;
          int height = chunk.shape().rows();
          byte[] bytes = new byte[chunk.entries() * Integer.BYTES];
          littleEndian(bytes).asFloatBuffer().put(chunk.values(), 0, chunk.entries());
          data.write(bytes);
          littleEndian(bytes).asIntBuffer().put(chunk.columns(), 0, chunk.entries());
          indices.write(bytes);
          long[] ends = new long[height];
          Arrays.setAll(ends, row -> before + chunk.starts()[row + 1]);
          starts.write(longs(ends));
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
        Files.copy(staging.resolve("data"), start(npz, "data", Npy.FLOAT32, entries));
        Files.copy(staging.resolve("indices"), start(npz, "indices", "<i4", entries));
        Files.copy(staging.resolve("indptr"), start(npz, "indptr", "<i8", rows + 1));
      }
      file.commit();
    }
    return rows;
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
