package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Unary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Moves all atoms at once, by projected gradient steps with the codes X held fixed.
 *
 * <p>With A = XᵀX, B = XᵀY and S = sign(DDᵀ), the descent direction is Γ = B − (A + λS)D. Atom m
 * moves along the part of Γ tangent to the sphere, divided by cₘ = Σⱼ |Aₘⱼ| √(Aₘₘ / Aⱼⱼ) + λM, a
 * bound on the curvature. A sweep is two matrix products, and never reads the samples.
 */
final class ParallelUpdate implements AtomUpdate {
  private static final double SMALLEST_DIAGONAL = 1e-20;

  private final Scope scope;
  private final Plan statistics;
  private final List<Tensor> sums = new ArrayList<>();

  ParallelUpdate(Scope scope) {
    this.scope = scope;
    this.statistics = scope.engine().prepare(new CodeStatistics());
  }

  @Override
  public void observe(Tensor signals, Tensor codes) {
    add(scope.run(statistics, signals, codes));
  }

  /** Takes in, and will free, the outputs of {@link CodeStatistics} for some more samples. */
  void add(List<Tensor> terms) {
    if (sums.isEmpty()) {
      sums.addAll(terms);
      return;
    }
    for (int i = 0; i < terms.size(); i++) {
      sums.set(i, Workspace.accumulate(scope, sums.get(i), terms.get(i)));
    }
  }

  List<Array> sums() {
    return sums.stream().map(sum -> sum.read(0)).toList();
  }

  @Override
  public float[] users() {
    return sums.get(2).read(0).data();
  }

  @Override
  public Tensor improve(Array atoms, double penalty) {
    // Sweeps of large dictionaries rival the coding in cost, and few are needed.
    int sweeps = atoms.shape().rows() > 512 ? 4 : 10;
    Tensor current = scope.upload(atoms);
    try (Tensor steps = scope.upload(stepSizes(sums.get(0).read(0), penalty))) {
      for (int sweep = 0; sweep < sweeps; sweep++) {
        try (Tensor previous = current;
            Tensor descent = descent(previous, penalty)) {
          current = step(previous, descent, steps);
        }
      }
    }
    return current;
  }

  @Override
  public void close() {
    sums.forEach(Tensor::close);
    statistics.close();
  }

  private Tensor descent(Tensor atoms, double penalty) {
    try (Workspace work = new Workspace(scope)) {
      Tensor coupling = sums.get(0);
      if (penalty > 0) {
        // The diagonal of S pushes each atom along itself, which the tangent step discards.
        Tensor signs = work.apply(Unary.SIGN, work.apply(MatMul.ROWS_BY_ROWS, atoms, atoms));
        coupling =
            work.apply(Binary.ADD, coupling, work.apply(Binary.MULTIPLY.with(penalty), signs));
      }
      return scope.apply(Binary.SUBTRACT, sums.get(1), work.apply(MatMul.PLAIN, coupling, atoms));
    }
  }

  /** Returns unit(d + g − (gᵀd)d), where g is the descent direction times the atom's step size. */
  private Tensor step(Tensor atoms, Tensor descent, Tensor steps) {
    try (Workspace work = new Workspace(scope)) {
      Tensor move = work.apply(Binary.MULTIPLY, descent, steps);
      Tensor kept;
      try (Tensor products = scope.apply(Binary.MULTIPLY, move, atoms)) {
        Tensor radial = work.apply(new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS), products);
        kept = work.apply(Binary.ADD.with(1), work.apply(Binary.MULTIPLY.with(-1), radial));
      }
      return scope.apply(
          new Normalize(), work.apply(Binary.ADD, work.apply(Binary.MULTIPLY, atoms, kept), move));
    }
  }

  private static Array stepSizes(Array a, double penalty) {
    int count = a.shape().rows();
    double[] inverseRoots = new double[count];
    Arrays.setAll(inverseRoots, m -> 1 / Math.sqrt(Math.max(a.get(m, m), SMALLEST_DIAGONAL)));
    float[] steps = new float[count];
    for (int m = 0; m < count; m++) {
      double coupling = 0;
      for (int j = 0; j < count; j++) {
        coupling += Math.abs(a.data()[m * count + j]) * inverseRoots[j];
      }
      steps[m] =
          (float) (1 / (Math.max(coupling / inverseRoots[m], SMALLEST_DIAGONAL) + penalty * count));
    }
    return Array.of(Shape.of(count, 1), steps);
  }
}
