package dev.ventral.internal.jmh;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.Engines;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import joptsimple.OptionException;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** Runs the benchmarks. The table goes to standard output, and progress to standard error. */
public final class Main {
  private final OptionParser parser = new OptionParser();
  private final OptionSpec<String> engine = text("engine", "cpu or cuda", "cpu");
  private final OptionSpec<String> images =
      text("images", "a folder of photos to use in place of drawn pictures", "");
  private final OptionSpec<String> python =
      text("python", "the interpreter of the peers", "python3");
  private final OptionSpec<String> only =
      text("only", "measure the rows that this regular expression finds", "");
  private final OptionSpec<String> out =
      text("out", "the folder for the table and the plot", "target/benchmark");
  private final OptionSpec<String> docs = text("docs", "a page to update after a whole run", "");
  private final OptionSpec<String> section =
      parser
          .accepts("table", "the name of the page's table to rewrite, even with --only")
          .withRequiredArg();
  private final OptionSpec<Void> smoke =
      parser.accepts("smoke", "tiny sizes, to see that everything runs");
  private final OptionSpec<Void> avx2 =
      parser.accepts("avx2", "hold Ventral and its peers to 256-bit vectors");
  private final OptionSpec<Integer> starts =
      parser
          .accepts("starts", "JVMs to start for each main row")
          .withRequiredArg()
          .ofType(Integer.class)
          .defaultsTo(5);
  private final OptionSpec<String> command =
      parser
          .accepts("command", "the command line's script, to time whole commands too")
          .withRequiredArg();
  private final OptionSpec<Void> scale =
      parser.accepts("scale", "run large work in small heaps instead");
  private final OptionSpec<Void> presets =
      parser.accepts("presets", "time every preset instead").availableUnless(scale);
  private final OptionSpec<Void> counts =
      parser
          .accepts("counts", "count launches, waits and bytes on the emulator instead")
          .availableUnless(scale, presets);
  private final OptionSpec<String> baseline =
      parser
          .accepts(
              "baseline", "an installation of another version, to count or start beside this one")
          .withRequiredArg();
  private final OptionSpec<Void> help = parser.accepts("help", "show this").forHelp();

  public static void main(String[] arguments) throws IOException {
    System.setProperty("java.awt.headless", "true");
    System.setOut(new PrintStream(System.out, true, StandardCharsets.UTF_8));
    System.setErr(new PrintStream(System.err, true, StandardCharsets.UTF_8));
    try {
      System.exit(new Main().run(arguments) ? 0 : 1);
    } catch (OptionException | IllegalArgumentException | EngineException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  /** Returns whether every row was measured. */
  boolean run(String... arguments) throws IOException {
    OptionSet options = parser.parse(arguments);
    if (options.has(help)) {
      parser.printHelpOn(System.out);
      return true;
    }
    if (!options.nonOptionArguments().isEmpty()) {
      throw new IllegalArgumentException(
          "%s is no option; see --help".formatted(options.nonOptionArguments().get(0)));
    }
    if (options.valueOf(starts) < 1) {
      throw new IllegalArgumentException("--starts must be at least 1");
    }
    String name = Engines.select(options.valueOf(engine)).name();
    if (options.has(counts) && !Hardware.isEmulated(name)) {
      throw new IllegalArgumentException(
          "--counts needs the emulator; run scripts/benchmark --engine cuda --counts");
    }
    Size size = options.has(smoke) ? Size.SMOKE : name.equals("cuda") ? Size.GPU : Size.CPU;
    Path folder = Files.createDirectories(Path.of(last(options.valuesOf(out))));
    Path scratch = Files.createTempDirectory(folder, "scratch");
    try {
      return report(
          new Request(name, size, options.valueOf(images), options.valueOf(python), scratch),
          options,
          folder);
    } finally {
      try (Stream<Path> files = Files.walk(scratch)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
    }
  }

  private boolean report(Request request, OptionSet options, Path folder) throws IOException {
    String part = part(request, options);
    Page page = new Page(Path.of(last(options.valuesOf(docs))));
    boolean publish =
        options.has(docs) && !options.has(smoke) && (!options.has(only) || options.has(section));
    if (publish) {
      page.check(part);
    }
    String heading = heading(request, options);
    System.err.println(heading);
    String warning = Hardware.crowding();
    Pattern wanted = Pattern.compile(options.valueOf(only));
    RowCollector table = new RowCollector(wanted, !request.onCard());
    String text = heading;
    if (options.has(counts)) {
      Optional<Path> other = options.valuesOf(baseline).stream().map(Path::of).findAny();
      text += "\n\n" + new CountTables(request, wanted, other).markdown();
    } else if (options.has(presets)) {
      PresetRows rows = PresetRows.measure(request, wanted);
      text += "\n\n" + rows.markdown() + (warning.isEmpty() ? Hardware.crowding() : warning);
      if (publish) {
        PresetPlot.write(
            rows.rates(),
            PresetRows.accuracies(page.file().resolveSibling("results.md")),
            page.file().resolveSibling("presets.png"));
      }
    } else {
      text +=
          options.has(scale)
              ? "\n\n" + Scale.measure(request, wanted)
              : measure(request, table, options);
      text += warning.isEmpty() ? Hardware.crowding() : warning;
    }
    System.out.print(text);
    Files.writeString(folder.resolve(part + ".md"), text);
    if (part.equals("cpu")) {
      Plot.write(table.rows(), folder.resolve("cpu.png"));
    }
    if (publish && table.complete()) {
      if (part.equals("cpu")) {
        Plot.write(table.rows(), page.file().resolveSibling("performance.png"));
        text += "\n![Each rate divided by its target](performance.png)\n";
      }
      page.replace(part, text);
    }
    return table.complete();
  }

  /** Returns the name of the table, in the page and as a file. */
  private String part(Request request, OptionSet options) {
    if (options.has(section)) {
      return options.valueOf(section);
    }
    return Stream.of(counts, scale, presets, avx2)
        .filter(options::has)
        .map(option -> option.options().get(0))
        .findFirst()
        .orElse(request.onCard() ? "gpu" : "cpu");
  }

  private String measure(Request request, RowCollector table, OptionSet options)
      throws IOException {
    PythonPeers peers = new PythonPeers(request);
    if (request.onCard()) {
      GpuRows rows = new GpuRows(request, peers, table);
      rows.measure();
      if (options.has(only)) {
        rows.measureOperations();
      }
    } else {
      int count = options.has(smoke) ? 1 : options.valueOf(starts);
      CpuRows rows = new CpuRows(request, peers, table, count);
      rows.measure();
      Optional<Path> other =
          options.valuesOf(baseline).stream()
              .map(home -> Path.of(home, "bin", "ventral"))
              .findAny();
      for (String script : options.valuesOf(command)) {
        new CommandRows(request, Path.of(script), other, count).measure(table, rows);
      }
    }
    return " Python peers: %s.\n\n%s".formatted(peers.describe(), table.markdown());
  }

  private String heading(Request request, OptionSet options) throws IOException {
    String command =
        "scripts/benchmark"
            + (request.engine().equals("cpu") ? "" : " --engine " + request.engine())
            + (options.has(avx2) ? " --avx2" : "")
            + (options.has(starts) ? " --starts " + options.valueOf(starts) : "")
            + (options.has(scale) ? " --scale" : "")
            + (options.has(presets) ? " --presets" : "")
            + (options.has(only) ? " --only '" + options.valueOf(only) + "'" : "")
            + (options.has(section) ? " --table " + options.valueOf(section) : "")
            + (options.has(counts) ? " --counts" : "")
            + (options.has(baseline) ? " --baseline DIR" : "")
            + (options.has(images) ? " --images DIR" : "");
    String verb =
        request.size() == Size.SMOKE
            ? "**A smoke test at tiny sizes, not a measurement**, of"
            : options.has(counts) ? "**Counts, not speeds**, from" : "Measured by";
    return "%s `%s` on %s.".formatted(verb, command, Hardware.describe(request));
  }

  /** The script gives some options first, and the user's come after. */
  private static String last(List<String> values) {
    return values.get(values.size() - 1);
  }

  private OptionSpec<String> text(String name, String description, String otherwise) {
    return parser.accepts(name, description).withRequiredArg().defaultsTo(otherwise);
  }
}
