package dev.ventral.internal.reference;

import dev.ventral.engine.Array;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.DenseSift;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.MixtureMoments;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Pool;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.host.HostEngine;
import dev.ventral.internal.host.HostKernel;
import dev.ventral.internal.host.KernelTable;
import java.util.List;

/** Pairs each operation with its plain definition. */
final class ReferenceEngine extends HostEngine {
  static final String NAME = "reference";

  private final KernelTable kernels = new KernelTable();

  ReferenceEngine() {
    define(Unary.class, Elementwise::unary);
    define(Binary.class, Elementwise::binary);
    define(Scalar.class, Elementwise::scalar);
    define(MatMul.class, Matrices::multiply);
    define(Reduce.class, Matrices::reduce);
    define(Normalize.class, (op, in, out) -> Matrices.normalize(in.get(0), out));
    define(Flatten.class, (op, in, out) -> Matrices.join(in, 1, out));
    define(Concat.class, (op, in, out) -> Matrices.join(in, out.shape().rows(), out));
    define(Gather.class, Windows::gather);
    define(GatherAt.class, Windows::gatherAt);
    define(Correlate.class, Windows::correlate);
    define(Nearest.class, Windows::nearest);
    define(Pool.class, Pooling::sliding);
    define(PoolCells.class, Pooling::cells);
    define(PoolPyramid.class, Pooling::pyramid);
    define(DenseSift.class, Sift::describe);
    define(MixtureMoments.class, Mixtures::moments);
    define(FisherVector.class, Mixtures::fisherVector);
    kernels.put(FilterBank.class, Filtering::new);
    kernels.put(Omp.class, Pursuit::new);
    kernels.put(CodeStatistics.class, op -> Matrices::codeStatistics);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String fingerprint() {
    return NAME + " 1";
  }

  @Override
  public boolean supports(Op op) {
    return kernels.contains(op);
  }

  @Override
  protected HostKernel kernelFor(Op op) {
    return kernels.kernelFor(op);
  }

  private <O extends Op> void define(Class<O> type, Definition<O> definition) {
    kernels.put(
        type,
        op ->
            (inputs, shapes) -> {
              Array output = Array.zeros(shapes.get(0));
              definition.fill(op, inputs.stream().map(HostArray::dense).toList(), output);
              return List.of(output);
            });
  }

  /** An operation with one output, which starts as zeros. */
  private interface Definition<O> {
    void fill(O op, List<Array> inputs, Array output);
  }
}
