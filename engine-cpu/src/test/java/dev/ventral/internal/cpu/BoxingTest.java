package dev.ventral.internal.cpu;

import static dev.ventral.internal.cpu.Inputs.noise;
import static dev.ventral.internal.cpu.Inputs.unitRows;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.FilterBank;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cpu.core.Arithmetics;
import dev.ventral.internal.cpu.window.Route;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Compiled loops keep their vectors in registers, which shows in how little they allocate. */
class BoxingTest {
  /** More than any of the work below needs for its results, and less than boxes would take. */
  private static final long MOST_BYTES = 100_000;

  /** Many more calls than C2 waits for. */
  private static final int MOST_CALLS = 1500;

  private record Work(String name, Route route, Op op, HostArray input) {}

  /** Repeats each piece of work until it allocates little, and names those that never do. */
  public static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      for (Work work : works()) {
        long bytes = settledBytes(work);
        System.out.println(work.name + (bytes > MOST_BYTES ? " boxes: " : " settles: ") + bytes);
      }
    }
  }

  /** A quarter of the usual limit on traps stands for a JVM in which more have been sprung. */
  @Test
  void noKernelBoxesItsVectors() throws Exception {
    List<String> options = List.of(ChildJvm.VECTORS, "-Xbatch", "-XX:PerMethodTrapLimit=25");
    assertThat(ChildJvm.run(Probe.class, options)).contains("settles").doesNotContain("boxes");
  }

  private static List<Work> works() {
    // Each of the Fourier route's many small products may allocate a few views, so it gets few
    // atoms.
    Omp patches = new Omp(unitRows(40, 64), Window.of(8, 1), Conditioning.NONE, 1, 0, 0);
    return List.of(
        new Work("many atoms", Route.DENSE, Omp.ofRows(unitRows(300, 100), 5), noise(1, 128, 100)),
        new Work("few atoms", Route.DENSE, Omp.ofRows(unitRows(75, 25), 5), noise(1, 256, 25)),
        new Work("long codes", Route.DENSE, Omp.ofRows(unitRows(256, 40), 20), noise(1, 32, 40)),
        new Work(
            "sparse",
            Route.SPARSE,
            Omp.ofRows(unitRows(300, 100), 1),
            noise(0.1, 128, 100).sparse()),
        new Work("Fourier", Route.FOURIER, patches, noise(1, 24, 24, 1)),
        new Work("filters", Route.DENSE, FilterBank.gabor(4, 7), noise(1, 40, 40, 1)),
        new Work(
            "prototypes",
            Route.DENSE,
            new Nearest(noise(1, 64, 256), Window.of(8, 1), Nearest.Metric.EUCLIDEAN),
            noise(1, 20, 20, 4)));
  }

  private static long settledBytes(Work work) {
    ThreadMXBean thread = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Engine engine = new CpuEngine(1, Arithmetics.best(), (op, input) -> work.route);
        Scope scope = engine.newScope()) {
      Plan plan = engine.prepare(work.op);
      Tensor input = scope.upload(work.input);
      long bytes = Long.MAX_VALUE;
      for (int call = 0; call < MOST_CALLS && bytes > MOST_BYTES; call++) {
        long before = thread.getCurrentThreadAllocatedBytes();
        scope.run(plan, input).forEach(Tensor::close);
        bytes = thread.getCurrentThreadAllocatedBytes() - before;
      }
      return bytes;
    }
  }
}
