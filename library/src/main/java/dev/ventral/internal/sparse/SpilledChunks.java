package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.internal.io.ScratchFile;
import dev.ventral.job.Job;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Chunks that an engine has no room for: in the heap while they are few, and then on disk. */
final class SpilledChunks implements AutoCloseable {
  private final Job job;
  private long heapLeft;
  private @Nullable ScratchFile file;

  SpilledChunks(Job job, long heapBytes) {
    this.job = job;
    this.heapLeft = heapBytes;
  }

  /** Sets a chunk aside, and returns what brings it back. */
  Supplier<HostArray> add(HostArray chunk) {
    heapLeft -= chunk.bytes();
    if (heapLeft >= 0) {
      return () -> chunk;
    }
    if (file == null) {
      file = new ScratchFile(job.cache());
    }
    return chunk instanceof SparseArray sparse ? write(sparse, file) : write(chunk.dense(), file);
  }

  @Override
  public void close() {
    if (file != null) {
      file.close();
    }
  }

  private static Supplier<HostArray> write(Array chunk, ScratchFile file) {
    Shape shape = chunk.shape();
    long at = file.append(chunk.data());
    return () -> {
      Array read = Array.zeros(shape);
      file.read(at, read.data(), 0, read.data().length);
      return read;
    };
  }

  private static Supplier<HostArray> write(SparseArray chunk, ScratchFile file) {
    Shape shape = chunk.shape();
    int[] starts = chunk.starts();
    int entries = chunk.entries();
    long columnsAt = file.append(chunk.columns());
    long valuesAt = file.append(chunk.values());
    return () -> {
      int[] columns = new int[entries];
      float[] values = new float[entries];
      file.read(columnsAt, columns);
      file.read(valuesAt, values, 0, entries);
      return SparseArray.of(shape, starts, columns, values);
    };
  }
}
