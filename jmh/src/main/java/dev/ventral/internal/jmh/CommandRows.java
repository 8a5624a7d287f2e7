package dev.ventral.internal.jmh;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.NpyRows;
import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Noise;
import dev.ventral.internal.jmh.work.Pictures;
import dev.ventral.internal.jmh.work.Preset;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows of whole commands, timed from outside with the JVM's start.
 *
 * @param ventral the command line's script
 * @param baseline that of an earlier version, whose cold start is to be halved
 */
record CommandRows(Request request, Path ventral, Optional<Path> baseline, int starts) {
  private static final int SIGNAL_VALUES = 500_000_000;
  private static final int VALUES_AT_ONCE = 2_500_000;
  private static final int TRAINING_PICTURES = 200;
  private static final int CLASSES = 10;
  private static final int PIPED_PICTURES = 200;

  void measure(RowCollector table, CpuRows library) {
    for (Coding coding : List.of(Coding.LENGTH_25, Coding.LENGTH_100)) {
      table.measure(
          "`omp` on a file of 2 GB, " + coding.label().replace("OMP ", ""),
          work ->
              new Row(work, "signals/s", code(coding)).withTarget(0.8 * library.rateOf(coding)));
    }
    table.measure(
        "`train`, the default preset, %d pictures".formatted(TRAINING_PICTURES),
        work -> new Row(work, "images/s", train()));
    table.measure(
        "`predict -`, warm, 300 × 200",
        work -> new Row(work, "images/s", pipe()).withTarget(0.5 * library.rateOf(Preset.DEFAULT)));
    table.measure("`predict`, one picture from a cold start, every core", this::coldStart);
  }

  private double code(Coding coding) throws IOException {
    Array atoms = coding.op(request.size()).atoms();
    int length = atoms.shape().columns();
    AtomicFile.write(file("atoms.npy"), out -> Npy.write(atoms, out));
    Array block = new Noise(2).signed(request.size().pick(40, VALUES_AT_ONCE / length, 0), length);
    long count;
    try (AtomicFile signals = AtomicFile.create(file("signals.npy"))) {
      NpyRows rows = new NpyRows(signals);
      for (int i = 0; i < request.size().pick(1, SIGNAL_VALUES / VALUES_AT_ONCE, 0); i++) {
        rows.append(block);
      }
      count = rows.finish();
      signals.commit();
    }
    String sparsity = "--sparsity=" + coding.op(request.size()).sparsity();
    return count
        / seconds(
            ventral,
            "omp",
            file("atoms.npy"),
            file("signals.npy"),
            sparsity,
            "--threads=1",
            "-o",
            file("codes.npz"));
  }

  private double train() throws IOException {
    int count = request.size().pick(CLASSES, TRAINING_PICTURES, 0);
    Pictures.ofMixedSizes(request.images(), count).write(file("training"), CLASSES);
    return count
        / seconds(ventral, "train", file("training"), "--threads=1", "-o", file("default.ventral"));
  }

  /** Sends one path at a time, and times the second half of the answers. */
  private double pipe() throws IOException {
    if (!Files.exists(file("default.ventral"))) {
      train();
    }
    List<Path> pictures = Preset.DEFAULT.pictures(request.images()).write(file("piped"), 1);
    Process process =
        new ProcessBuilder(
                command(ventral, "predict", "-", "--threads=1", "--model", file("default.ventral")))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    int half = request.size().pick(1, PIPED_PICTURES, 0);
    double[] rates = new double[half];
    try (BufferedReader answers = process.inputReader(StandardCharsets.UTF_8);
        Writer paths = process.outputWriter(StandardCharsets.UTF_8)) {
      answers.readLine();
      for (int i = 0; i < 2 * half; i++) {
        long start = System.nanoTime();
        paths.append(pictures.get(i % pictures.size()) + "\n").flush();
        if (answers.readLine() == null) {
          throw new IOException("predict - stopped answering");
        }
        rates[i % half] = 1e9 / (System.nanoTime() - start);
      }
    } finally {
      process.onExit().join();
    }
    return Row.median(rates);
  }

  /** The baseline trains the model, since an earlier version cannot open a later one's. */
  private Row coldStart(String work) throws IOException {
    Path picture = Preset.HMP_FAST.pictures(request.images()).write(file("few"), 2).get(0);
    Path model = file("small.ventral");
    seconds(
        baseline.orElse(ventral),
        "train",
        file("few"),
        "--preset=hmp-fast",
        "--set=a2-codes.iterations=1",
        "--set=a2-codes.samples=4000",
        "-o",
        model);
    double[] ours = new double[starts];
    double[] theirs = new double[starts];
    for (int start = 0; start < starts; start++) {
      ours[start] = 1 / seconds(ventral, "predict", picture, "--model", model);
      if (baseline.isPresent()) {
        theirs[start] = 1 / seconds(baseline.get(), "predict", picture, "--model", model);
      }
    }
    Row row = Row.ofStarts(work, "starts/s", ours);
    return baseline.isEmpty()
        ? row
        : row.withTarget(2 * Row.median(theirs))
            .withPeers(Map.of("the baseline", Row.median(theirs)));
  }

  private Path file(String name) {
    return request.scratch().resolve(name);
  }

  private static double seconds(Object... words) throws IOException {
    long start = System.nanoTime();
    Processes.run(command(words), Map.of());
    return 1e-9 * (System.nanoTime() - start);
  }

  private static List<String> command(Object... words) {
    return Stream.of(words).map(String::valueOf).toList();
  }
}
