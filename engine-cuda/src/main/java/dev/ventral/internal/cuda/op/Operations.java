package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Op;
import dev.ventral.engine.WeightedOp;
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
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Pairs each operation with its work on the device. */
public final class Operations {
  private static final Map<Class<?>, BiFunction<Op, OpContext, Operation>> FACTORIES =
      Map.ofEntries(
          stateless(Unary.class, Elementwise::unary),
          stateless(Scalar.class, Elementwise::scalar),
          stateless(Binary.class, Elementwise::binary),
          stateless(MatMul.class, Matrices::multiply),
          stateless(Reduce.class, Matrices::reduce),
          stateless(Normalize.class, op -> Matrices.normalize()),
          stateless(Concat.class, op -> new Joining()),
          stateless(Flatten.class, op -> new Joining()),
          stateless(Gather.class, Gathering::all),
          stateless(GatherAt.class, SparseGathering::new),
          stateless(Pool.class, Pooling::sliding),
          stateless(PoolCells.class, Pooling::cells),
          stateless(PoolPyramid.class, Pooling::pyramid),
          stateless(CodeStatistics.class, op -> new Statistics()),
          prepared(Correlate.class, Correlator::operation),
          prepared(Omp.class, Pursuit::new),
          prepared(Nearest.class, Matching::new),
          prepared(MixtureMoments.class, MixtureSums::new),
          prepared(FisherVector.class, Fisher::new),
          prepared(FilterBank.class, Filtering::new),
          prepared(DenseSift.class, Sift::new));

  private Operations() {}

  /** Returns whether the operation is one of ours. */
  public static boolean contains(Op op) {
    return FACTORIES.containsKey(op.getClass());
  }

  /**
   * Prepares an operation, which needs the buffers that the context then holds.
   *
   * @throws UnsupportedOperationException if the operation is not one of ours
   */
  public static Operation prepare(Op op, OpContext context) {
    BiFunction<Op, OpContext, Operation> factory = FACTORIES.get(op.getClass());
    if (factory == null) {
      throw new UnsupportedOperationException("the engine cuda has no kernel for " + op);
    }
    return factory.apply(op, context);
  }

  /** Prepares an operation whose weights are a batch's one item. */
  public static Operation prepare(WeightedOp op, Batch weights, OpContext context) {
    if (!(op instanceof Omp omp)) {
      throw new UnsupportedOperationException("the engine cuda has no kernel for " + op);
    }
    DenseBatch atoms = weights.dense(context);
    return new Pursuit(
        omp,
        context,
        address -> context.stream().copy(atoms.address(0), address, Float.BYTES * atoms.size()));
  }

  private static <O extends Op> Map.Entry<Class<?>, BiFunction<Op, OpContext, Operation>> prepared(
      Class<O> type, BiFunction<O, OpContext, Operation> factory) {
    return Map.entry(type, (op, context) -> factory.apply(type.cast(op), context));
  }

  private static <O extends Op> Map.Entry<Class<?>, BiFunction<Op, OpContext, Operation>> stateless(
      Class<O> type, Function<O, Operation> factory) {
    return prepared(type, (op, context) -> factory.apply(op));
  }
}
