package dev.ventral.internal.sparse;

import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What coding every sample with one set of atoms showed: each sample's squared error, and the sums
 * of {@link CodeStatistics}. All of it stays on the engine until it is asked for.
 */
public final class CodingPass implements AutoCloseable {
  private final Scope scope;

  /** Who else sees the codes; null if only the errors are wanted. */
  private final @Nullable BiConsumer<Tensor, Tensor> observer;

  private final Plan statistics;
  private final List<Tensor> sums = new ArrayList<>();
  private final List<Tensor> errors = new ArrayList<>();

  private CodingPass(Scope scope, @Nullable BiConsumer<Tensor, Tensor> observer) {
    this.scope = scope;
    this.observer = observer;
    this.statistics = scope.engine().prepare(new CodeStatistics());
  }

  /** Starts a pass that needs no sums. */
  static CodingPass ofErrors(Scope scope) {
    return new CodingPass(scope, null);
  }

  /** Starts a pass that sums the statistics, and shows an observer each chunk and its codes. */
  public static CodingPass ofStatistics(Scope scope, BiConsumer<Tensor, Tensor> observer) {
    return new CodingPass(scope, observer);
  }

  /** Takes in, and will free, the statistics of some more samples. */
  public void addSums(List<Tensor> terms) {
    if (sums.isEmpty()) {
      sums.addAll(terms);
      return;
    }
    for (int i = 0; i < terms.size(); i++) {
      sums.set(i, Workspace.accumulate(scope, sums.get(i), terms.get(i)));
    }
  }

  /** Takes in, and will free, the errors {@code [n, 1, 1]} of the next samples. */
  public void addErrors(Tensor chunk) {
    errors.add(chunk);
  }

  /** Returns the outputs of {@link CodeStatistics}. */
  public List<Tensor> sums() {
    return sums;
  }

  /** Returns the errors, chunk by chunk. */
  public List<Tensor> errors() {
    return errors;
  }

  @Override
  public void close() {
    sums.forEach(Tensor::close);
    errors.forEach(Tensor::close);
    statistics.close();
  }

  void addCodes(Tensor signals, Tensor codes) {
    if (observer != null) {
      addSums(scope.run(statistics, signals, codes));
      observer.accept(signals, codes);
    }
  }

  Scope scope() {
    return scope;
  }

  /** Returns XᵀX. */
  Tensor codeProducts() {
    return sums.get(0);
  }

  /** Returns XᵀY. */
  Tensor signalProducts() {
    return sums.get(1);
  }

  /** Returns how many samples use each atom, {@code [m, 1]}. */
  Tensor users() {
    return sums.get(2);
  }

  /** Returns the sum of each atom's squared coefficients, {@code [m, 1]}: the diagonal of XᵀX. */
  Tensor squaredCoefficients() {
    int atoms = users().shapes().get(0).rows();
    float[] ones = new float[atoms];
    Arrays.fill(ones, 1);
    int[] counting = IntStream.rangeClosed(0, atoms).toArray();
    SparseArray identity = SparseArray.of(Shape.of(atoms, atoms), counting, counting, ones);
    try (Workspace work = new Workspace(scope)) {
      return scope.apply(
          new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS),
          work.apply(Binary.MULTIPLY, codeProducts(), work.upload(identity)));
    }
  }

  /** Waits for the pass, and returns the sum of the errors. */
  double readTotalError() {
    try (Workspace work = new Workspace(scope)) {
      Reduce sum = new Reduce(Reduction.SUM, Reduce.Axis.ROWS);
      return scope.read(errors.stream().map(chunk -> work.apply(sum, chunk)).toList()).stream()
          .mapToDouble(items -> items.get(0).get(0, 0))
          .sum();
    }
  }
}
