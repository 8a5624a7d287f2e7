package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.work.CountedWork;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Does one piece of work on the emulator in a JVM of its own, and gives what that counted. */
final class CountedRun implements CountedWork.Meter {
  /** The process's CPU time, less the emulator's. Other names are the emulator's own. */
  static final String HOST_NANOS = "hostNanos";

  private static final String COUNTS_FILE = "VENTRAL_EMULATOR_COUNTS";
  private static final String PREFIX = "count ";

  /** With the kernels off downloads are made up, and all zeros would be refused as blank. */
  private static final String NOISE_PERCENT = "10";

  private Map<String, Long> before = Map.of();

  private CountedRun() {}

  /**
   * Returns the counts of one repeat of the work, by name, with Ventral on this class path.
   *
   * @param launcher a command that gives Java the emulator, unless this process passes it on
   */
  static Map<String, Long> of(
      CountedWork work, CountedWork.Setup setup, String classPath, String... launcher)
      throws IOException {
    Path counts = Files.createDirectories(setup.models()).resolve("counts.txt");
    Files.writeString(counts, "");
    List<String> command = new ArrayList<>(List.of(launcher));
    command.addAll(
        Processes.java(
            classPath,
            CountedRun.class,
            "6g",
            work.name(),
            setup.size().name(),
            setup.images(),
            setup.models().toString(),
            Boolean.toString(setup.sampleOnly())));
    Map<String, String> environment =
        Map.ofEntries(
            Map.entry(COUNTS_FILE, counts.toString()),
            Map.entry("VENTRAL_EMULATOR_CARD", work.card()),
            Map.entry("VENTRAL_EMULATOR_KERNELS_OFF", setup.sampleOnly() ? "0" : "1"),
            Map.entry("VENTRAL_EMULATOR_NOISE_PERCENT", NOISE_PERCENT));
    Map<String, Long> found = new TreeMap<>();
    for (String line : Processes.run(command, environment)) {
      if (line.startsWith(PREFIX)) {
        String[] words = line.split(" ", 3);
        found.put(words[1], Long.valueOf(words[2]));
      }
    }
    if (!found.containsKey("launches")) {
      throw new IOException("the emulator counted nothing for " + work.label());
    }
    return found;
  }

  /** Takes the arguments that {@link #of} gives. */
  public static void main(String[] arguments) throws IOException {
    CountedWork.Setup setup =
        new CountedWork.Setup(
            Size.valueOf(arguments[1]),
            arguments[2],
            Path.of(arguments[3]),
            Boolean.parseBoolean(arguments[4]));
    CountedWork.valueOf(arguments[0]).run(setup, new CountedRun());
  }

  @Override
  public void start() {
    before = totals();
  }

  @Override
  public void stop(int repeats) {
    totals()
        .forEach(
            (name, total) -> {
              double added = total - before.getOrDefault(name, 0L);
              System.out.println(PREFIX + name + " " + Math.round(added / repeats));
            });
  }

  /** The emulator rewrites its file at every wait, and counted work always ends with one. */
  private static Map<String, Long> totals() {
    Properties lines = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(System.getenv(COUNTS_FILE)))) {
      lines.load(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Map<String, Long> totals = new HashMap<>();
    lines.forEach((name, total) -> totals.put((String) name, Long.valueOf((String) total)));
    long process = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    totals.put(HOST_NANOS, process - totals.getOrDefault("emulatorNanos", 0L));
    return totals;
  }
}
