package dev.ventral.internal.jmh;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.Omp;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.jmh.work.Coding;
import dev.ventral.internal.jmh.work.Operation;
import dev.ventral.internal.jmh.work.Pictures;
import dev.ventral.internal.jmh.work.Preset;
import dev.ventral.internal.jmh.work.Size;
import dev.ventral.internal.jmh.work.Workload;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs the peers that are written in Python. Each is given inputs with our outputs for them, and
 * refuses to be timed unless it gets the same.
 */
final class PythonPeers {
  static final String PYTORCH = "PyTorch";
  static final String SCIKIT_LEARN = "scikit-learn";

  static final String VLFEAT = "VLFeat";

  private static final List<String> SCRIPTS =
      List.of("harness.py", "hmax_torch.py", "omp_sklearn.py", "omp_torch.py", "vlfeat.py");
  private static final int CHECKED_SIGNALS = 500;
  private static final int CHECKED_IMAGES = 2;

  private final Request request;
  private final Path folder;
  private final Map<String, String> versions = new LinkedHashMap<>();

  PythonPeers(Request request) throws IOException {
    this.request = request;
    folder = Files.createDirectories(request.scratch().resolve("peers"));
    for (String script : SCRIPTS) {
      try (InputStream source =
          Objects.requireNonNull(PythonPeers.class.getResourceAsStream("peers/" + script))) {
        Files.copy(source, folder.resolve(script), StandardCopyOption.REPLACE_EXISTING);
      }
    }
    if (request.onCard()) {
      find(PYTORCH, "import torch as m; assert m.cuda.is_available()");
    } else {
      find(PYTORCH, "import torch as m");
      find(SCIKIT_LEARN, "import sklearn as m");
      find(VLFEAT, "import vlfeat as m");
    }
  }

  /** Names the peers that can run. */
  String describe() {
    return versions.isEmpty()
        ? "none could run"
        : versions.entrySet().stream()
            .map(peer -> peer.getKey() + " " + peer.getValue())
            .collect(Collectors.joining(", "));
  }

  /** Returns each peer's signals a second. */
  Map<String, Double> code(Coding coding) throws IOException {
    Map<String, Double> rates = new LinkedHashMap<>();
    List<String> coders = versions.keySet().stream().filter(peer -> !peer.equals(VLFEAT)).toList();
    if (coders.isEmpty()) {
      return rates;
    }
    int signals = coding.signals(request.size());
    Workload check = coding.workload(request.size(), Math.min(signals, CHECKED_SIGNALS));
    Omp op = (Omp) check.op();
    try (Engine engine = request.job().openEngine()) {
      save(
          Map.of(
              "atoms",
              op.atoms(),
              "signals",
              check.inputs().get(0).dense(),
              "codes",
              check.resultOn(engine)));
    }
    for (String peer : coders) {
      String script = peer.equals(PYTORCH) ? "omp_torch.py" : "omp_sklearn.py";
      rates.put(peer, time(script, signals, "--sparsity=" + op.sparsity()));
    }
    return rates;
  }

  /** Returns each peer's images a second. Unlike ours, its images are already decoded. */
  Map<String, Double> hmax() throws IOException {
    if (!versions.containsKey(PYTORCH)) {
      return Map.of();
    }
    Pictures pictures = Preset.HMAX.pictures(request.images());
    Model model = Preset.HMAX.model(request.size(), pictures, request.job(), request.models());
    save(model.arrays(model.recipe().featureLayer()));
    try (Predictor predictor = model.open(request.job())) {
      save(
          Map.of(
              "images",
              rows(predictor, pictures, "input"),
              "features",
              rows(predictor, pictures, model.recipe().featureLayer())));
    }
    return Map.of(PYTORCH, time("hmax_torch.py", request.size().pick(2, 4, 256)));
  }

  /** Returns VLFeat's calls a second for dense SIFT or the Fisher vector. */
  Map<String, Double> vlFeat(Operation operation) throws IOException {
    if (!versions.containsKey(VLFEAT)) {
      return Map.of();
    }
    Workload work = operation.workload(request.size());
    try (Engine engine = request.job().openEngine()) {
      save(Map.of("input", work.inputs().get(0).dense(), "output", work.resultOn(engine)));
    }
    if (work.op() instanceof FisherVector op) {
      GaussianMixture mixture = op.mixture();
      Array settings = Array.ofRows(new float[] {(float) op.span(), (float) mixture.temperature()});
      save(
          Map.of(
              "axes",
              op.axes(),
              "means",
              mixture.means(),
              "variances",
              mixture.variances(),
              "settings",
              settings));
    }
    return Map.of(VLFEAT, time("vlfeat.py", 1));
  }

  private static Array rows(Predictor predictor, Pictures pictures, String layer) {
    try (Stream<Features> rows = predictor.features(pictures.stream(CHECKED_IMAGES), layer)) {
      return Array.ofRows(rows.map(row -> row.values().data()).toArray(float[][]::new));
    }
  }

  private void find(String peer, String imports) {
    try {
      List<String> said =
          Processes.run(
              List.of(request.python(), "-c", imports + "; print('version', m.__version__)"),
              Map.of("PYTHONPATH", folder.toString()));
      versions.put(peer, Processes.after("version", said).orElseThrow());
    } catch (IOException missing) {
      System.err.printf("%s is left out: %s cannot run '%s'%n", peer, request.python(), imports);
    }
  }

  private void save(Map<String, Array> arrays) throws IOException {
    for (Map.Entry<String, Array> array : arrays.entrySet()) {
      AtomicFile.write(
          folder.resolve(array.getKey() + ".npy"), out -> Npy.write(array.getValue(), out));
    }
  }

  private double time(String script, int count, String... more) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(request.python(), folder.resolve(script).toString(), folder.toString()));
    command.add("--count=" + count);
    command.add("--device=" + (request.onCard() ? "cuda" : "cpu"));
    command.add("--seconds=" + (request.size() == Size.SMOKE ? 0 : 1));
    command.addAll(List.of(more));
    Map<String, String> oneThread =
        Map.of("OMP_NUM_THREADS", "1", "MKL_NUM_THREADS", "1", "OPENBLAS_NUM_THREADS", "1");
    return Double.parseDouble(
        Processes.after("rate", Processes.run(command, oneThread)).orElseThrow());
  }
}
