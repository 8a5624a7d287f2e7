package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.job.Job;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Training rows in chunks {@code [n, 1, length]}, which stay on an engine as far as they fit.
 * Sparse rows stay sparse.
 *
 * <p>Where chunks end depends only on the rows and the kind of engine, so results do not depend on
 * the memory at hand. Only {@code hold} may be called from several threads.
 */
public final class Samples implements SampleRows, AutoCloseable {
  /** The share of an engine's free memory that samples may take. */
  private static final double SHARE = 0.6;

  private static final int CHUNK_VALUES = 1 << 24;
  private static final int CHUNK_ROWS = 1 << 17;

  /** Each chunk costs an accelerator some twenty launches and a sum as large as the dictionary. */
  private static final int LARGER_ON_ACCELERATOR = 4;

  /** A row's place in its chunk is given as a float, so it must stay far below 2²⁴. */
  private static final int MOST_ROWS = 1 << 22;

  private final Job job;
  private final Scope scope;
  private final PendingRows pending;
  private final SpilledChunks spilled;
  private final List<Chunk> chunks = new ArrayList<>();
  private final List<ResidentArray> pieces = new ArrayList<>();
  private long piecesCost;
  private int piecesRows;
  private int count;
  private int length;
  private double energy = Double.NaN;

  /** Some rows, from {@code first} on, which can be lent to an action as a tensor. */
  private record Chunk(int first, int end, Consumer<Consumer<Tensor>> lend) {}

  /** Starts with no rows. */
  public Samples(Engine engine, Job job) {
    this(
        engine,
        job,
        (long) (SHARE * (engine.budgetBytes() - engine.liveBytes())),
        engine.isAccelerator() ? HeapBudget.limit() / 2 : 0);
  }

  /** Starts with no rows, and limits on what the engine and then the heap take before the disk. */
  Samples(Engine engine, Job job, long engineBytes, long heapBytes) {
    this.job = job;
    this.scope = engine.newScope();
    this.pending = new PendingRows(engine, engineBytes);
    this.spilled = new SpilledChunks(job, heapBytes);
  }

  /** Returns how many dense rows of a length are worth reading or coding at once. */
  public static int rowsPerChunk(int length) {
    return Math.max(1, Math.min(CHUNK_ROWS, CHUNK_VALUES / Math.max(1, length)));
  }

  /** Returns a matrix's values in the shape of a chunk. */
  public static HostArray asChunk(HostArray rows) {
    return reshaped(rows, Shape.of(rows.shape().rows(), 1, rows.shape().columns()));
  }

  /** Returns a chunk's values as a matrix. */
  public static HostArray asMatrix(HostArray rows) {
    return reshaped(rows, Shape.of(rows.shape().rows(), rows.shape().columns()));
  }

  /** Keeps items {@code [n, 1, length]} from another scope, until each is given to {@link #add}. */
  public List<ResidentArray> hold(Scope other, Tensor rows) {
    return pending.hold(other, rows);
  }

  /** Keeps the rows of a matrix, which must not change, until they are given to {@link #add}. */
  public ResidentArray hold(HostArray rows) {
    return pending.hold(asChunk(rows));
  }

  /** Appends the rows of a matrix, which must not change. */
  public void add(HostArray rows) {
    add(ResidentArray.of(asChunk(rows)));
  }

  /** Appends rows that were held, and will close them. */
  public void add(ResidentArray rows) {
    // An accelerator expands all but the sparsest rows before it multiplies them.
    long cost =
        scope.engine().isAccelerator()
            ? Float.BYTES * rows.shape().size() / LARGER_ON_ACCELERATOR
            : rows.bytes();
    int added = rows.shape().rows();
    if (piecesCost + cost > (long) Float.BYTES * CHUNK_VALUES || piecesRows > MOST_ROWS - added) {
      flush();
    }
    pieces.add(rows);
    piecesCost += cost;
    piecesRows += added;
    count = Math.addExact(count, added);
    length = rows.shape().columns();
    energy = Double.NaN;
  }

  @Override
  public int count() {
    return count;
  }

  @Override
  public int length() {
    return length;
  }

  @Override
  public double energy() {
    if (Double.isNaN(energy)) {
      energy = count == 0 ? 0 : sumSquares();
    }
    return energy;
  }

  @Override
  public Scope scope() {
    return scope;
  }

  /** Shows each chunk in order to an action, which must neither close nor keep it. */
  public void forEachChunk(Consumer<Tensor> action) {
    flush();
    for (Chunk chunk : chunks) {
      job.checkCancelled();
      chunk.lend.accept(action);
    }
  }

  @Override
  public Tensor rows(int[] indices) {
    flush();
    RowChoice choice = new RowChoice(scope, indices);
    for (Chunk chunk : chunks) {
      if (choice.wantsAny(chunk.first, chunk.end)) {
        chunk.lend.accept(rows -> choice.takeFrom(rows, chunk.first));
      }
    }
    return choice.rows();
  }

  @Override
  public void code(Omp op, Tensor atoms, CodingPass results) {
    try (Plan plan = scope.prepare(op, atoms)) {
      forEachChunk(
          signals -> {
            List<Tensor> coded = scope.run(plan, signals);
            try (Tensor codes = coded.get(0)) {
              results.addCodes(signals, codes);
              results.addErrors(coded.get(1));
            }
          });
    }
  }

  @Override
  public void close() {
    try (scope;
        spilled) {
      pending.close();
    }
  }

  /** Ends the chunk that is being filled. */
  void flush() {
    if (piecesRows == 0) {
      return;
    }
    try {
      long bytes = pieces.stream().mapToLong(ResidentArray::bytes).sum();
      Optional<Tensor> resident =
          pending.exchange(pieces, bytes) ? stackOnEngine() : Optional.empty();
      chunks.add(
          new Chunk(
              count - piecesRows,
              count,
              resident.isPresent() ? action -> action.accept(resident.get()) : spill()));
    } finally {
      pieces.forEach(ResidentArray::close);
      pieces.clear();
      piecesCost = 0;
      piecesRows = 0;
    }
  }

  private Optional<Tensor> stackOnEngine() {
    try (Tensor loaded = scope.load(pieces)) {
      return Optional.of(scope.stack(loaded));
    } catch (EngineException.OutOfMemory e) {
      return Optional.empty();
    }
  }

  private Consumer<Consumer<Tensor>> spill() {
    Supplier<HostArray> chunk =
        spilled.add(HostArray.stack(pieces.stream().map(ResidentArray::read).toList()));
    return action -> {
      try (Tensor rows = scope.upload(chunk.get())) {
        action.accept(rows);
      }
    };
  }

  /** A pursuit that can take no atom leaves each row's energy as residual, and expands no row. */
  private double sumSquares() {
    Array atom = Array.zeros(Shape.of(1, length));
    atom.data()[0] = 1;
    Omp nothing = new Omp(atom, Window.POINT, Conditioning.NONE, 1, 0, Float.MAX_VALUE);
    try (Workspace work = new Workspace(scope);
        Plan plan = scope.prepare(nothing, work.upload(atom))) {
      List<Tensor> energies = new ArrayList<>();
      forEachChunk(
          rows -> {
            List<Tensor> coded = scope.run(plan, rows);
            coded.get(0).close();
            energies.add(work.hold(coded.get(1)));
          });
      return scope.read(energies).stream().mapToDouble(items -> Atoms.sum(items.get(0))).sum();
    }
  }

  private static HostArray reshaped(HostArray rows, Shape shape) {
    return rows instanceof SparseArray sparse
        ? SparseArray.of(shape, sparse.starts(), sparse.columns(), sparse.values())
        : Array.of(shape, rows.dense().data());
  }
}
