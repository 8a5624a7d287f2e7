package dev.ventral.internal.spark;

import dev.ventral.engine.Engines;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Skipped;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkConf;

/** The engine and devices that a process works on. */
record Placement(String engine, List<Integer> devices) {
  private static final Set<String> WITHOUT_GPU = Set.of("cpu", "reference");

  /** Rows carry their own reasons, and the driver reports the sample's. */
  private static final Listener SILENT =
      new Listener() {
        @Override
        public void skipped(Skipped skipped) {}
      };

  /** Places a task, given the addresses of the GPUs that Spark has assigned to it. */
  static Placement of(String engine, List<String> gpus) {
    if (gpus.isEmpty() || WITHOUT_GPU.contains(engine)) {
      return new Placement(engine, List.of(0));
    }
    if (!gpus.stream().allMatch(address -> address.matches("[0-9]{1,9}"))) {
      throw new IllegalArgumentException(
          "Spark assigned the GPUs %s; make its discovery script list CUDA device numbers, from 0"
              .formatted(gpus));
    }
    // A GPU that was paid for and cannot be used is an error, not a reason to run on the CPU.
    return new Placement(
        engine.equals(Engines.AUTO) ? "cuda" : engine,
        gpus.stream().map(Integer::valueOf).distinct().sorted().toList());
  }

  /** Places the driver, which need not have the executors' GPUs. */
  static Placement ofDriver(String engine) {
    return new Placement(WITHOUT_GPU.contains(engine) ? engine : Engines.AUTO, List.of(0));
  }

  /**
   * Returns the cores of an executor, which by default has the whole machine only if it is alone.
   */
  static int cores(SparkConf conf, int processors) {
    String master = conf.get("spark.master", "local[*]");
    Matcher local = Pattern.compile("local(?:\\[(\\d+).*)?").matcher(master);
    if (local.matches()) {
      return local.group(1) == null ? 1 : Integer.parseInt(local.group(1));
    }
    boolean shared = master.startsWith("yarn") || master.startsWith("k8s");
    return conf.getInt("spark.executor.cores", shared ? 1 : processors);
  }

  Job job(long seed) {
    return Job.defaults()
        .withEngine(engine)
        .withDevices(devices)
        .withSeed(seed)
        .withListener(SILENT);
  }
}
