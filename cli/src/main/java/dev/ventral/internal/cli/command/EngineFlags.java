package dev.ventral.internal.cli.command;

import dev.ventral.engine.Engines;
import dev.ventral.engine.Precision;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.job.Job;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Where and how the work runs. */
class EngineFlags {
  @Option(
      names = "--engine",
      paramLabel = "ENGINE",
      order = 50,
      completionCandidates = CompletionNames.Engines.class,
      description = "auto (default), cuda, cpu or reference.")
  String engine = Engines.AUTO;

  @Option(
      names = "--device",
      paramLabel = "0,2|all",
      order = 51,
      description = "The devices to use (default: 0).")
  String devices = "0";

  @Option(
      names = "--precision",
      paramLabel = "exact|fast",
      order = 52,
      description = "exact (default) is float32; fast allows a GPU's tensor cores.")
  Precision precision = Precision.EXACT;

  @Option(
      names = "--threads",
      paramLabel = "N",
      order = 53,
      description = "The most threads that work at once (default: every processor).")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--seed",
      paramLabel = "N",
      order = 54,
      description = "The seed of every random choice (default: 0).")
  long seed;

  /** Returns the job, having checked that its engine can start. */
  Job job(Console console) {
    Job job =
        withDevices(Job.defaults())
            .withEngine(engine.toLowerCase(Locale.ROOT))
            .withPrecision(precision)
            .withThreads(threads)
            .withSeed(seed)
            .withListener(console)
            .withCancellation(console::cancelled);
    VectorModule.load();
    return job.withEngine(Engines.select(job.engine()).name());
  }

  private Job withDevices(Job job) {
    if (devices.equalsIgnoreCase("all")) {
      return job.withAllDevices();
    }
    try {
      return job.withDevices(
          Stream.of(devices.split(",", -1))
              .map(device -> Integer.valueOf(device.strip()))
              .toList());
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(
          "--device takes numbers, such as 0 or 0,2, or all; not '%s'".formatted(devices), e);
    }
  }
}
