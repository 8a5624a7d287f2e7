package dev.ventral.internal.io;

import dev.ventral.engine.Array;
import java.io.IOException;

/** Streams rows into a {@code .npy} matrix whose height is known only at the end. */
public final class NpyRows {
  private final AtomicFile file;
  private long rows;
  private int columns;

  /** Starts the matrix. */
  public NpyRows(AtomicFile file) throws IOException {
    this.file = file;
    file.stream().write(header());
  }

  /** Appends rows, which the caller keeps to one length. */
  public void append(Array block) throws IOException {
    rows += block.shape().rows();
    columns = block.shape().columns();
    Npy.writeValues(block.data(), file.stream());
  }

  /** Completes the header and returns the number of rows. */
  public long finish() throws IOException {
    file.rewriteStart(header());
    return rows;
  }

  private byte[] header() {
    return NpyHeader.encode(Npy.FLOAT32, rows, columns);
  }
}
