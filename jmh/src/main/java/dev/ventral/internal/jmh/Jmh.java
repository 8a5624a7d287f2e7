package dev.ventral.internal.jmh;

import dev.ventral.engine.Precision;
import dev.ventral.internal.jmh.work.Size;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import org.openjdk.jmh.util.Statistics;

/** One JMH trial, in a JVM of its own. Its methods give calls a second. */
final class Jmh {
  private final ChainedOptionsBuilder options = new OptionsBuilder();
  private final boolean smoke;

  Jmh(Request request, Class<?> benchmark, int threads) {
    smoke = request.size() == Size.SMOKE;

    if (smoke) {
      // JMH lets only one run use a machine, which matters only to measurements.
      System.setProperty("jmh.ignoreLock", "true");
    }
    options
        .include(benchmark.getName() + ".run")
        .param("engine", request.engine())
        .param("size", request.size().name())
        .param("images", request.images())
        .param("models", request.models().toString())
        .param("threads", Integer.toString(threads))
        .jvmArgsPrepend(
            "-XX:MaxRAMPercentage=60", "-XX:+UseParallelGC", "-XX:ObjectAlignmentInBytes=64")
        // Short rounds would otherwise time the system's first touch of each page of the heap.
        .jvmArgsAppend("-Xms1g", "-Xmn512m", "-XX:+AlwaysPreTouch")
        .forks(smoke ? 0 : 1)
        .timeUnit(TimeUnit.SECONDS)
        .shouldFailOnError(true)
        .verbosity(VerboseMode.SILENT);
  }

  Jmh of(Enum<?> work) {
    options.param("work", work.name());
    return this;
  }

  Jmh at(Precision precision) {
    options.param("precision", precision.name());
    return this;
  }

  /** Runs in this JVM, for native code that is slow to start and has nothing to compile. */
  Jmh unforked() {
    options.forks(0);
    return this;
  }

  /** Gives the median of five rounds that last this long in all, after one that is dropped. */
  double rate(double seconds) {
    if (smoke) {
      return meanRate(0, 1);
    }
    TimeValue round = TimeValue.milliseconds(Math.round(200 * seconds));
    options
        .mode(Mode.AverageTime)
        .warmupIterations(1)
        .warmupTime(round)
        .measurementIterations(5)
        .measurementTime(round);
    return 1 / secondsPerCall().getPercentile(50);
  }

  /** Gives the mean of a fixed number of calls. */
  double meanRate(int warmups, int calls) {
    options
        .mode(Mode.SingleShotTime)
        .warmupIterations(smoke ? 0 : warmups)
        .measurementIterations(smoke ? 1 : calls);
    return 1 / secondsPerCall().getMean();
  }

  private Statistics secondsPerCall() {
    try {
      return new Runner(options.build()).runSingle().getPrimaryResult().getStatistics();
    } catch (RunnerException e) {
      throw new IllegalStateException("the benchmark failed", e);
    }
  }
}
