package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.io.ScratchFile;
import dev.ventral.job.Job;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Training rows in chunks, on the heap while they are few and on disk after that.
 *
 * <p>Where chunks end depends only on the rows, so results do not depend on the memory at hand.
 */
public final class Samples implements SampleRows, AutoCloseable {
  private static final int CHUNK_VALUES = 1 << 24;
  private static final int CHUNK_ROWS = 1 << 17;

  private final int length;
  private final Job job;
  private final List<Supplier<HostArray>> chunks = new ArrayList<>();
  private final List<Integer> firstRows = new ArrayList<>(List.of(0));
  private final List<HostArray> pending = new ArrayList<>();
  private long pendingBytes;
  private long heapLeft;
  private long bytes;
  private double energy;
  private @Nullable ScratchFile overflow;

  /** Starts with no rows, and a third of the heap to fill. */
  public Samples(int length, Job job) {
    this(length, job, Runtime.getRuntime().maxMemory() / 3);
  }

  Samples(int length, Job job, long heapBytes) {
    this.length = length;
    this.job = job;
    this.heapLeft = heapBytes;
  }

  /** Returns how many dense rows of a length make a chunk. */
  public static int rowsPerChunk(int length) {
    return Math.max(1, Math.min(CHUNK_ROWS, CHUNK_VALUES / Math.max(1, length)));
  }

  /** Puts the rows of sparse arrays under one another. */
  public static SparseArray stack(List<SparseArray> pieces, int length) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    int rows = pieces.stream().mapToInt(piece -> piece.shape().rows()).sum();
    int[] starts = new int[rows + 1];
    int[] columns = new int[Math.toIntExact(pieces.stream().mapToLong(SparseArray::entries).sum())];
    float[] values = new float[columns.length];
    int row = 0;
    for (SparseArray piece : pieces) {
      int offset = starts[row];
      System.arraycopy(piece.columns(), 0, columns, offset, piece.entries());
      System.arraycopy(piece.values(), 0, values, offset, piece.entries());
      for (int end = 1; end < piece.starts().length; end++) {
        starts[++row] = offset + piece.starts()[end];
      }
    }
    return SparseArray.of(Shape.of(rows, length), starts, columns, values);
  }

  /** Appends rows. Give all of them densely, or all sparsely. */
  public void add(HostArray rows) {
    float[] values = rows instanceof SparseArray sparse ? sparse.values() : rows.dense().data();
    int count = rows instanceof SparseArray sparse ? sparse.entries() : values.length;
    long size = (rows instanceof SparseArray ? 8L : 4L) * count;
    if (pendingBytes + size > 4L * CHUNK_VALUES) {
      flush();
    }
    for (int i = 0; i < count; i++) {
      energy += (double) values[i] * values[i];
    }
    pending.add(rows);
    pendingBytes += size;
  }

  @Override
  public int count() {
    return firstRow(chunks());
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public double energy() {
    return energy;
  }

  long bytes() {
    flush();
    return bytes;
  }

  /** Returns the number of chunks. */
  public int chunks() {
    flush();
    return chunks.size();
  }

  /** Returns one chunk, as a matrix. */
  public HostArray chunk(int index) {
    return chunks.get(index).get();
  }

  /** Returns up to {@code count} neighbouring chunks as one matrix. */
  HostArray joined(int first, int count) {
    return join(
        IntStream.range(first, Math.min(chunks(), first + count)).mapToObj(this::chunk).toList());
  }

  int firstRow(int chunk) {
    return firstRows.get(chunk);
  }

  /** Returns chosen rows, reading each chunk at most once. */
  @Override
  public Array rows(int[] indices) {
    Array rows = Array.zeros(Shape.of(indices.length, length));
    for (int index = 0; index < chunks(); index++) {
      HostArray chunk = null;
      for (int wanted = 0; wanted < indices.length; wanted++) {
        if (indices[wanted] >= firstRow(index) && indices[wanted] < firstRow(index + 1)) {
          chunk = chunk == null ? chunk(index) : chunk;
          copyRow(chunk, indices[wanted] - firstRow(index), rows.data(), wanted * length);
        }
      }
    }
    return rows;
  }

  @Override
  public void close() {
    if (overflow != null) {
      overflow.close();
    }
  }

  private void copyRow(HostArray chunk, int row, float[] into, int offset) {
    if (chunk instanceof SparseArray sparse) {
      for (int entry = sparse.starts()[row]; entry < sparse.starts()[row + 1]; entry++) {
        into[offset + sparse.columns()[entry]] = sparse.values()[entry];
      }
    } else {
      System.arraycopy(chunk.dense().data(), row * length, into, offset, length);
    }
  }

  private void flush() {
    if (pending.isEmpty()) {
      return;
    }
    HostArray chunk = join(pending);
    pending.clear();
    pendingBytes = 0;
    firstRows.add(Math.addExact(firstRow(chunks.size()), chunk.shape().rows()));
    bytes += chunk.bytes();
    heapLeft -= chunk.bytes();
    chunks.add(heapLeft >= 0 ? () -> chunk : park(chunk));
  }

  private HostArray join(List<HostArray> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    if (pieces.get(0) instanceof SparseArray) {
      return stack(pieces.stream().map(HostArray::sparse).toList(), length);
    }
    Array joined =
        Array.zeros(Shape.of(pieces.stream().mapToInt(rows -> rows.shape().rows()).sum(), length));
    FloatBuffer into = FloatBuffer.wrap(joined.data());
    pieces.forEach(rows -> into.put(rows.dense().data()));
    return joined;
  }

  private Supplier<HostArray> park(HostArray chunk) {
    if (overflow == null) {
      overflow = new ScratchFile(job.cache());
    }
    ScratchFile file = overflow;
    Shape shape = chunk.shape();
    if (chunk instanceof SparseArray sparse) {
      int[] starts = sparse.starts();
      long columnsAt = file.append(sparse.columns());
      long valuesAt = file.append(sparse.values());
      return () -> {
        int entries = starts[starts.length - 1];
        SparseArray read = SparseArray.of(shape, starts, new int[entries], new float[entries]);
        file.read(columnsAt, read.columns());
        file.read(valuesAt, read.values(), 0, entries);
        return read;
      };
    }
    long at = file.append(chunk.dense().data());
    return () -> {
      Array read = Array.zeros(shape);
      file.read(at, read.data(), 0, read.data().length);
      return read;
    };
  }
}
