package dev.ventral.internal.jmh.timing;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.internal.jmh.work.Workload;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Times one prepared operation on inputs that are already on the device. */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public abstract class ResidentBenchmark {
  private Engine engine;
  private Scope scope;
  private Plan plan;
  private Tensor[] inputs;
  private Plan fence;
  private Tensor oneValue;

  abstract Workload workload(Size size);

  @Setup
  public void upload(Conditions conditions) {
    Workload workload = workload(conditions.size);
    engine = conditions.job().openEngine();
    scope = engine.newScope();
    plan = engine.prepare(workload.op());
    inputs = workload.upload(scope);
    fence = engine.prepare(Unary.ABS);
    oneValue = scope.upload(Array.zeros(Shape.of(1)));
    WarmUp.untilCompiled(conditions.size, this::run);
  }

  /** A scope is one stream, so reading a value computed afterwards waits for the device. */
  @Benchmark
  public Array run() {
    List<Tensor> outputs = scope.run(plan, inputs);
    try (Tensor afterwards = scope.apply(fence, oneValue)) {
      return afterwards.read(0);
    } finally {
      outputs.forEach(Tensor::close);
    }
  }

  @TearDown
  public void close() {
    scope.close();
    engine.close();
  }
}
