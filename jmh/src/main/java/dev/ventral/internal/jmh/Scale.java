package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.work.LargeWork;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.job.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Runs large work in small heaps, each piece in a JVM of its own. */
final class Scale {
  private Scale() {}

  /** Returns a table of the pieces whose names the pattern finds. */
  static String measure(Request request, Pattern wanted) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("| Work | Heap | Seconds | Processor seconds | Peak resident memory, MB |");
    lines.add("| --- | --- | --- | --- | --- |");
    for (LargeWork work : LargeWork.values()) {
      if (wanted.matcher(work.label()).find()) {
        List<String> command =
            Processes.java(
                Scale.class,
                work.heap(),
                work.name(),
                request.engine(),
                request.size().name(),
                request.scratch().toString());
        String cost = Processes.after("cost", Processes.run(command, Map.of())).orElseThrow();
        String line = "| %s | `-Xmx%s` %s".formatted(work.label(), work.heap(), cost);
        System.err.println(line);
        lines.add(line);
      }
    }
    return String.join("\n", lines) + "\n";
  }

  /** Does one piece, and prints its cost. The arguments are those that {@link #measure} gives. */
  public static void main(String[] arguments) throws IOException {
    Job job = Job.defaults().withEngine(arguments[1]).withStrict(true);
    LargeWork.Timed work =
        LargeWork.valueOf(arguments[0])
            .prepare(Size.valueOf(arguments[2]), job, Path.of(arguments[3]));
    long start = System.nanoTime();
    Duration before = processorTime();
    work.run();
    String seconds = RowCollector.number(1e-9 * (System.nanoTime() - start));
    String processor = RowCollector.number(1e-9 * processorTime().minus(before).toNanos());
    System.out.println("cost " + RowCollector.line(List.of(seconds, processor, peakMegabytes())));
  }

  private static Duration processorTime() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }

  private static String peakMegabytes() throws IOException {
    Path status = Path.of("/proc/self/status");
    return Processes.after("VmHWM:", Files.exists(status) ? Files.readAllLines(status) : List.of())
        .map(
            kilobytes ->
                RowCollector.number(1024e-6 * Long.parseLong(kilobytes.replace(" kB", ""))))
        .orElse("unknown");
  }
}
