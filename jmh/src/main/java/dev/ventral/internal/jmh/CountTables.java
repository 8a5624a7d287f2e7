package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.work.CountedWork;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tabulates what work asks of the CUDA driver, as the emulator counts it. */
final class CountTables {
  private static final String INSTRUCTIONS = "instructions.";
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  private final Request request;
  private final Pattern wanted;
  private final Optional<String> baselineClassPath;

  /**
   * Starts on the rows whose names a pattern finds.
   *
   * @param baseline an installation of another version, to count beside this one
   */
  CountTables(Request request, Pattern wanted, Optional<Path> baseline) {
    this.request = request;
    this.wanted = wanted;
    this.baselineClassPath = baseline.map(CountTables::classPathOf);
  }

  String markdown() throws IOException {
    return requests() + "\n" + instructions();
  }

  private String requests() throws IOException {
    List<String> lines =
        header(
            "Work, with the kernels off",
            "Launches",
            "Products",
            "Waits",
            "Allocations",
            "Pool flushes",
            "MB up",
            "MB down",
            "Host CPU, ms");
    for (CountedWork work : CountedWork.values()) {
      if (wanted.matcher(work.label()).find()) {
        Map<String, Long> counts = CountedRun.of(work, setup("current", false), CLASS_PATH);
        // Another version may have another default preset.
        if (baselineClassPath.isEmpty() || work == CountedWork.DEFAULT) {
          add(lines, requestCells(work.label(), counts, ""));
        } else {
          Map<String, Long> earlier =
              CountedRun.of(work, setup("baseline", false), baselineClassPath.get());
          String share = " (%.0f%%)".formatted(100 * hostMillis(counts) / hostMillis(earlier));
          add(lines, requestCells(work.label(), counts, share));
          add(lines, requestCells("The same on the baseline", earlier, ""));
        }
      }
    }
    return String.join("\n", lines) + "\n";
  }

  private String instructions() throws IOException {
    List<String> lines =
        header(
            "Work, with the kernels on",
            "Warp instructions, millions",
            "By kernel, from 1% of all",
            "cuBLAS, GFLOP");
    for (CountedWork work : CountedWork.values()) {
      if (!work.sampleLabel().isEmpty() && wanted.matcher(work.sampleLabel()).find()) {
        Map<String, Long> counts = CountedRun.of(work, setup("samples", true), CLASS_PATH);
        List<Map.Entry<String, Long>> kernels =
            counts.entrySet().stream()
                .filter(count -> count.getKey().startsWith(INSTRUCTIONS))
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .toList();
        long total = kernels.stream().mapToLong(Map.Entry::getValue).sum();
        String largest =
            kernels.stream()
                .filter(kernel -> 100 * kernel.getValue() >= total)
                .map(
                    kernel ->
                        "`%s` %s"
                            .formatted(
                                kernel.getKey().substring(INSTRUCTIONS.length()),
                                millions(kernel.getValue())))
                .collect(Collectors.joining(", "));
        double gigaflop = 2e-9 * counts.getOrDefault("productMultiplyAdds", 0L);
        add(lines, List.of(work.sampleLabel(), millions(total), largest, rounded(gigaflop)));
      }
    }
    return String.join("\n", lines) + "\n";
  }

  private CountedWork.Setup setup(String name, boolean sampleOnly) {
    return new CountedWork.Setup(
        request.size(), request.images(), request.models().resolve(name), sampleOnly);
  }

  private static List<String> requestCells(String work, Map<String, Long> counts, String share) {
    List<String> cells = new ArrayList<>(List.of(work));
    for (String name : List.of("launches", "products", "waits", "allocations", "drains")) {
      cells.add(String.format(Locale.ROOT, "%,d", counts.getOrDefault(name, 0L)));
    }
    cells.add(millions(counts.getOrDefault("bytesUp", 0L)));
    cells.add(millions(counts.getOrDefault("bytesDown", 0L)));
    cells.add(rounded(hostMillis(counts)) + share);
    return cells;
  }

  private static double hostMillis(Map<String, Long> counts) {
    return 1e-6 * counts.getOrDefault(CountedRun.HOST_NANOS, 0L);
  }

  private static String millions(long count) {
    return rounded(1e-6 * count);
  }

  private static String rounded(double value) {
    return value == 0 ? "0" : RowCollector.number(value);
  }

  private static List<String> header(String... names) {
    return new ArrayList<>(
        List.of(
            RowCollector.line(List.of(names)),
            RowCollector.line(Collections.nCopies(names.length, "---"))));
  }

  private static void add(List<String> lines, List<String> cells) {
    lines.add(RowCollector.line(cells));
    System.err.println(RowCollector.line(cells));
  }

  /** Returns the installation's jars, and then the benchmarks' own classes. */
  private static String classPathOf(Path installation) {
    Path jars = installation.resolve("lib");
    if (!Files.isDirectory(jars)) {
      throw new IllegalArgumentException(
          "%s has no folder lib; give --baseline an unpacked installation of Ventral"
              .formatted(installation));
    }
    return jars
        + File.separator
        + "*"
        + File.pathSeparator
        + Processes.locationOf(CountedRun.class);
  }
}
