package dev.ventral.internal.jmh.timing;

import dev.ventral.internal.jmh.work.Patches;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.sparse.Dictionary;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.Signals;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/**
 * A whole MI-KSVD at the published size: 100 iterations of 1,000 atoms on 1,000,000 patches of
 * 3,888. Opening the engine and loading the samples are timed too, since users wait for them.
 */
@State(org.openjdk.jmh.annotations.Scope.Benchmark)
@SuppressWarnings("NullAway.Init") // JMH calls the set-up.
public class LearningBenchmark {
  private Signals patches;
  private Ksvd ksvd;

  public static int iterations(Size size) {
    return size.pick(2, 100, 100);
  }

  @Setup
  public void prepare(Conditions conditions) throws IOException {
    Size size = conditions.size;
    patches =
        new Patches(conditions.images, size.pick(200, 1_000_000, 1_000_000), size.pick(3, 36, 36));
    ksvd = Ksvd.of(size.extent(1000), 5).withIncoherence(0.1).withIterations(iterations(size));
  }

  @Benchmark
  public Dictionary run(Conditions conditions) {
    return ksvd.learn(patches, conditions.job());
  }
}
