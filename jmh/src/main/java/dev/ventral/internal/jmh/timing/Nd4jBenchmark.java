package dev.ventral.internal.jmh.timing;

import dev.ventral.engine.Engine;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Workload;
import java.util.List;
import org.bytedeco.openblas.global.openblas_nolapack;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * The general operations in ND4J. Like ours, each call makes a result and frees it. A workspace
 * lets the next call use the same memory, without which ND4J would mostly wait for new pages.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class Nd4jBenchmark {
  @Param({"MAT_MUL", "UNARY", "BINARY", "SCALAR", "REDUCE", "NORMALIZE", "CONCAT", "FLATTEN"})
  public Operation work = Operation.MAT_MUL;

  private static final WorkspaceConfiguration REUSED =
      WorkspaceConfiguration.builder().initialSize(32 << 20).build();

  private INDArray x;
  private INDArray y;

  @Setup
  public void check(Conditions conditions) {
    Workload workload = work.workload(conditions.size);
    List<INDArray> inputs =
        workload.inputs().stream()
            .map(input -> Nd4j.create(input.dense().data(), input.shape().extents()))
            .toList();
    x = inputs.get(0);
    y = inputs.get(inputs.size() - 1);
    Nd4j.getEnvironment().setMaxThreads(conditions.threads);
    Nd4j.getEnvironment().setMaxMasterThreads(conditions.threads);
    openblas_nolapack.blas_set_num_threads(conditions.threads);
    try (Engine engine = conditions.job().openEngine()) {
      INDArray ours = Nd4j.createFromArray(workload.resultOn(engine).data());
      double error =
          Nd4j.toFlattened('c', compute()).distance2(ours) / ours.norm2Number().doubleValue();
      if (!(error < 1e-4)) {
        throw new IllegalStateException(
            "ND4J's %s differs from ours by %s of its norm".formatted(work, error));
      }
    }
    WarmUp.untilCompiled(conditions.size, this::run);
  }

  @Benchmark
  public void run() {
    try (MemoryWorkspace unused =
        Nd4j.getWorkspaceManager().getAndActivateWorkspace(REUSED, "results")) {
      compute();
    }
  }

  private INDArray compute() {
    return switch (work) {
      case MAT_MUL -> x.mmul(y);
      case UNARY -> Transforms.exp(x, true);
      case BINARY -> x.add(y);
      case SCALAR -> x.mul(3);
      case REDUCE -> x.sum(0);
      case NORMALIZE -> x.div(x.norm2(true, 1));
      case CONCAT -> Nd4j.concat(1, x, y);
      case FLATTEN -> Nd4j.concat(0, x, y);
      default -> throw new IllegalArgumentException("ND4J is no peer for " + work);
    };
  }
}
