package dev.ventral.internal.dataset;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.NpyRows;
import dev.ventral.internal.io.Receipt;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.util.Map;

/** Writes {@code X.npy} with a row an image, and {@code X.csv}, which names the rows. */
public final class IndexedMatrix implements Closeable {
  private final Path indexFile;
  private final RowIndex index;
  private final Receipt receipt;
  private final AtomicFile values;
  private final NpyRows matrix;

  /** Starts an output, unless another run is writing it or {@code X.csv} is somebody else's. */
  public IndexedMatrix(Path target) throws IOException {
    indexFile = index(target);
    index = new RowIndex(indexFile);
    AtomicFile.checkWritable(target);
    receipt = Receipt.open(indexFile, Digest.of(FileNames.name(indexFile)).substring(0, 16));
    try {
      values = AtomicFile.create(target);
      matrix = new NpyRows(values);
    } catch (IOException | RuntimeException e) {
      receipt.close();
      throw e;
    }
  }

  /** Returns the path of a matrix's index. */
  public static Path index(Path target) {
    return FileNames.withExtension(target, "csv");
  }

  /** Adds one image's row. */
  public void add(Dataset.Entry entry, Array row) throws IOException {
    matrix.append(row);
    index.add(entry);
  }

  /** Puts both files in place, and returns the number of rows. */
  public long commit() throws IOException {
    long count = matrix.finish();
    try (AtomicFile list = AtomicFile.create(indexFile)) {
      DigestOutputStream hashed = new DigestOutputStream(list.stream(), Digest.sha256());
      index.writeTo(hashed);
      receipt.replace(
          Map.of(FileNames.name(indexFile), hashed.getMessageDigest().digest()),
          () -> values.commitWith(list));
    }
    return count;
  }

  @Override
  public void close() throws IOException {
    try (receipt) {
      values.close();
    }
  }
}
