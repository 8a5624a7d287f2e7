package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.classify.LinearType;
import dev.ventral.internal.classify.Loss;
import dev.ventral.internal.dataset.Layouts;
import dev.ventral.internal.fit.Corpus;
import dev.ventral.internal.fit.LayerTraining;
import dev.ventral.internal.fit.Splits;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.hmp.OmpLayer;
import dev.ventral.internal.run.Runner;
import dev.ventral.internal.sparse.Samples;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** KSVD against MI-KSVD on the 36 × 36 colour patches of path B1 (Bo, Ren and Fox 2013). */
public final class MiKsvdExperiment implements Experiment {
  private static final String LAYER = "b1-codes";
  private static final int SIDE = 36;
  private static final int HELD_OUT_SHARE = 20;
  private static final List<Double> SWEEP = List.of(0.0, 0.03, 0.1, 0.3, 1.0);

  private static final Setting<Integer> PATCHES =
      Setting.integer(
          "patches", 100_000, 100, 100_000_000, "training patches; the paper has 1000000");
  private static final Setting<Integer> ITERATIONS =
      Setting.integer("iterations", 30, 1, 10_000, "iterations; the paper has 100");
  private static final Setting<Integer> SWEEP_PATCHES =
      Setting.integer(
          "sweep-patches",
          15_000,
          100,
          100_000_000,
          "training patches in the sweep of incoherence");
  private static final Setting<Integer> SWEEP_ITERATIONS =
      Setting.integer("sweep-iterations", 8, 1, 10_000, "iterations in the sweep of incoherence");
  private static final Setting<Integer> ATOMS = HmpSettings.atoms(1000);

  /** One way to learn, and what the paper reports for it. */
  private record Method(
      String name, double incoherence, double accuracy, double coherence, double seconds) {}

  private static final List<Method> METHODS =
      List.of(
          new Method("ksvd", 0, 71.9, 0.153, 6126.1),
          new Method("miksvd", 0.1, 73.1, 0.118, 6713.8));

  @Override
  public String name() {
    return "miksvd";
  }

  @Override
  public String description() {
    return "KSVD against MI-KSVD on path B1 of Caltech-101: error, coherence, accuracy and time";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        PATCHES,
        ITERATIONS,
        SWEEP_PATCHES,
        SWEEP_ITERATIONS,
        HmpSettings.TRAIN,
        HmpSettings.TEST,
        HmpSettings.SIZE,
        ATOMS);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) throws IOException {
    Dataset images = Layouts.caltech101(data);
    images.skipped().forEach(job::skip);
    Graph graph =
        Graph.of(
            HmpSettings.tables(
                HmpSettings.recipe("hmp-b1", settings.get(HmpSettings.SIZE), settings.get(ATOMS))));
    try (Runner runner = new Runner(graph, Map.of(), job);
        Corpus pool = Corpus.forInputs(runner, List.of(LAYER))) {
      Splits.Split split =
          new Splits(
                  runner,
                  images.entries(),
                  pool,
                  settings.get(HmpSettings.TRAIN),
                  settings.get(HmpSettings.TEST),
                  1)
              .trial(0);
      Node node = graph.node(LAYER);
      OmpLayer layer = (OmpLayer) node.layer();
      int patches = settings.get(PATCHES);
      Map<Method, LearningCurve> curves = new LinkedHashMap<>();
      List<LearningCurve> sweep;
      try (LayerTraining training =
              new LayerTraining(runner, node, pool.select(split.training()).sample(runner));
          LayerTraining test =
              new LayerTraining(runner, node, pool.select(split.test()).sample(runner));
          Samples heldOut = layer.sample(test, patches / HELD_OUT_SHARE)) {
        try (Samples samples = layer.sample(training, patches)) {
          METHODS.forEach(
              method ->
                  curves.put(
                      method,
                      LearningCurve.of(
                          training,
                          layer,
                          samples,
                          heldOut,
                          method.incoherence(),
                          settings.get(ITERATIONS))));
        }
        try (Samples samples = layer.sample(training, settings.get(SWEEP_PATCHES))) {
          sweep =
              SWEEP.stream()
                  .map(
                      beta ->
                          LearningCurve.of(
                              training,
                              layer,
                              samples,
                              heldOut,
                              beta,
                              settings.get(SWEEP_ITERATIONS)))
                  .toList();
        }
      }

      GramTrials trials =
          new GramTrials(
              pool,
              List.of(split),
              new Loss(graph.classifier().orElseThrow().settings().get(LinearType.C), true),
              job);
      List<Findings.Row> rows = new ArrayList<>();
      List<Findings.Tiles> tiles = new ArrayList<>();
      curves.forEach(
          (method, curve) -> {
            try (Runner coder =
                new Runner(graph, Map.of(LAYER, Map.of("atoms", curve.atoms())), job)) {
              List<float[][]> gram =
                  List.copyOf(GramTrials.grams(coder, pool, List.of("b1")).values());
              rows.add(trials.score(gram).row(method.name() + " accuracy", method.accuracy()));
            }
            rows.add(
                new Findings.Row(
                    method.name() + " coherence",
                    curve.last(LearningCurve.Measure.COHERENCE),
                    null,
                    method.coherence()));
            rows.add(
                new Findings.Row(
                    method.name() + " training error",
                    curve.last(LearningCurve.Measure.TRAINING_ERROR),
                    null,
                    null));
            rows.add(
                new Findings.Row(
                    method.name() + " held-out error",
                    curve.last(LearningCurve.Measure.HELD_OUT_ERROR),
                    null,
                    null));
            rows.add(
                new Findings.Row(
                    method.name() + " seconds",
                    curve.last(LearningCurve.Measure.SECONDS),
                    null,
                    method.seconds()));
            tiles.add(
                new Findings.Tiles(
                    method.name(), curve.atoms().reshape(settings.get(ATOMS), SIDE, SIDE, 3)));
          });

      List<String> notes =
          new ArrayList<>(
              HmpSettings.departures(
                  settings, List.of(HmpSettings.TRAIN, HmpSettings.TEST, HmpSettings.SIZE, ATOMS)));
      notes.add(
          "Learned from %d patches in %d iterations; patches = 1000000 and iterations = 100 give the published size, to which the published times refer."
              .formatted(patches, settings.get(ITERATIONS)));
      notes.add(
          "Errors are squared, as a share of the patches' energy. Held-out patches come from the test images. Accuracy is of one trial.");
      return new Findings(
          List.of(
              new Findings.Table("KSVD against MI-KSVD on path B1", rows),
              sweepTable(sweep, settings)),
          List.of(
              chart(
                  "Error",
                  curves,
                  LearningCurve.Measure.TRAINING_ERROR,
                  LearningCurve.Measure.HELD_OUT_ERROR),
              chart("Average mutual coherence", curves, LearningCurve.Measure.COHERENCE)),
          tiles,
          notes);
    }
  }

  private static Findings.Table sweepTable(List<LearningCurve> sweep, Settings settings) {
    List<Findings.Row> rows = new ArrayList<>();
    for (int i = 0; i < sweep.size(); i++) {
      for (LearningCurve.Measure measure :
          List.of(LearningCurve.Measure.HELD_OUT_ERROR, LearningCurve.Measure.COHERENCE)) {
        rows.add(
            new Findings.Row(
                "beta " + SWEEP.get(i) + " " + measure.label(),
                sweep.get(i).last(measure),
                null,
                null));
      }
    }
    return new Findings.Table(
        "The weight of incoherence, on %d patches in %d iterations"
            .formatted(settings.get(SWEEP_PATCHES), settings.get(SWEEP_ITERATIONS)),
        rows);
  }

  private static Findings.Chart chart(
      String title, Map<Method, LearningCurve> curves, LearningCurve.Measure... measures) {
    List<Findings.Series> series = new ArrayList<>();
    curves.forEach(
        (method, curve) ->
            Stream.of(measures)
                .forEach(
                    measure -> {
                      List<Double> values = curve.values(measure);
                      series.add(
                          new Findings.Series(
                              method.name() + " " + measure.label(),
                              IntStream.rangeClosed(1, values.size())
                                  .asDoubleStream()
                                  .boxed()
                                  .toList(),
                              values));
                    }));
    return new Findings.Chart(
        title + " by iteration", "iteration", title.toLowerCase(Locale.ROOT), series);
  }
}
