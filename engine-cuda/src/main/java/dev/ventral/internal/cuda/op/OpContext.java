package dev.ventral.internal.cuda.op;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.device.MemoryPool;
import dev.ventral.internal.cuda.driver.Blas;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * One upload, preparation or run on a stream. It owns the memory allocated through it, and closing
 * it frees whatever was not kept, so an operation cannot leak however it ends.
 */
public final class OpContext implements AutoCloseable {
  private static final int MAX_GRID_ROWS = 65_535;
  private static final int MIN_FAST_DEPTH = 64;
  private static final long MAX_CHUNK_BYTES = 256L << 20;

  private final CudaStream stream;
  private final MemoryPool memory;
  private final Routes routes;
  private final Precision precision;
  private final Set<Buffer> owned = new LinkedHashSet<>();

  /** Starts work on a stream. */
  public OpContext(CudaStream stream, Routes routes, Precision precision) {
    this.stream = stream;
    this.memory = stream.device().memory();
    this.routes = routes;
    this.precision = precision;
  }

  /** Hands a batch's memory over to the caller. */
  public void keep(Batch batch) {
    batch.buffers().forEach(owned::remove);
  }

  /** Hands all the memory over to the caller. */
  public List<Buffer> keepAll() {
    List<Buffer> kept = List.copyOf(owned);
    owned.clear();
    return kept;
  }

  @Override
  public void close() {
    List<CudaStream.Ticket> users = List.of(stream.ticket());
    keepAll().forEach(buffer -> memory.free(buffer, users));
  }

  CudaStream stream() {
    return stream;
  }

  Routes routes() {
    return routes;
  }

  int multiprocessors() {
    return stream.device().card().multiprocessors();
  }

  /** Allocates room for 32-bit values. */
  Buffer words(long count) {
    Buffer buffer = memory.allocate(count * Float.BYTES, stream);
    owned.add(buffer);
    return buffer;
  }

  Buffer zeros(long count) {
    Buffer buffer = words(count);
    stream.fill(buffer.address(), 0, count);
    return buffer;
  }

  Buffer upload(float[] values) {
    Buffer buffer = words(values.length);
    stream.upload(buffer.address(), values);
    return buffer;
  }

  Buffer upload(StructArray table) {
    long[] fields = table.fields();
    Buffer buffer = words(2L * fields.length);
    stream.upload(
        buffer.address(),
        fields.length,
        Long.BYTES,
        (pinned, first, count) -> pinned.asLongBuffer().put(fields, first, count));
    return buffer;
  }

  /**
   * Multiplies at the precision that the engine was opened with, unless asked to be exact. A
   * shallow product is always exact: tensor cores would not speed it up.
   */
  void multiply(Blas.Product product, boolean exact) {
    boolean shallow = product.depth() < MIN_FAST_DEPTH;
    stream.multiply(product, exact || shallow ? Precision.EXACT : precision);
  }

  void launch(CudaKernel kernel, Grid grid, Object... values) {
    stream.launch(kernel, grid, values);
  }

  /**
   * Runs a grid for each record. The kernel takes the table and its first record, then the rest.
   */
  void launchEach(CudaKernel kernel, StructArray table, Grid grid, Object... rest) {
    if (grid.blocks() == 0) {
      return;
    }
    Object[] values = new Object[2 + rest.length];
    values[0] = upload(table);
    System.arraycopy(rest, 0, values, 2, rest.length);
    int most = routes.cramped() ? 2 : MAX_GRID_ROWS;
    for (int first = 0; first < table.records(); first += most) {
      values[1] = first;
      launch(kernel, grid.withRows(Math.min(most, table.records() - first)), values);
    }
  }

  /** Cuts down the grid of a kernel that strides, to what still fills the device many times. */
  Grid striding(Grid grid) {
    return grid.atMost(routes.cramped() ? 2 : 64 * multiprocessors());
  }

  /** Returns the most rows of this length to work on at once. Free memory has no say in it. */
  int chunkRows(int length) {
    long fitting = MAX_CHUNK_BYTES / ((long) Float.BYTES * length);
    // A product of this many rows and 1,024 columns gives each multiprocessor two whole tiles.
    int wave = Grid.WARP * multiprocessors();
    long rows = routes.cramped() ? 37 : fitting > wave ? fitting / wave * wave : fitting;
    return (int) Math.max(1, rows);
  }

  /** Checks a count that kernels hold in 32 bits, with room for a grid to overshoot it. */
  static int counted(long count, String things) {
    if (count >= 1 << 30) {
      throw new EngineException.OutOfMemory(
          "%d %s are too many for one batch on the GPU; keep it below 2^30"
              .formatted(count, things));
    }
    return (int) count;
  }
}
