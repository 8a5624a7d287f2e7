package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.internal.classify.KernelMachine;
import dev.ventral.internal.classify.Products;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.fit.Splits;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Six features under three classifiers on all of Caltech-101 (Li, Wang and Liu 2013). */
public final class FusionMulticlass implements Experiment {
  private static final int PUBLISHED_ROUNDS = 20;

  /** The default of the layers. */
  private static final double PRESET_COST = 10;

  private static final Setting<Integer> ROUNDS =
      Setting.integer(
          "rounds",
          3,
          1,
          1000,
          "splits into 15 training and 15 test images a class; the paper has 20");

  /** At 1 the RBF classifier underfits. Ten was chosen on images that are never tested. */
  private static final Setting<Double> RBF_COST =
      Setting.number(
          "rbf-c",
          10,
          1e-6,
          1e6,
          "cost of a training error under the RBF classifier; the paper has 1");

  private static final Setting<Boolean> BASELINES =
      Setting.flag(
          "baselines", true, "also score sift, slf and v1like, which take most of the time");

  /** The classifiers that are compared. */
  private static final List<Classifier> CLASSIFIERS =
      List.of(
          new Classifier("linear", KernelMachine.LINEAR, 0),
          new Classifier("linear one-versus-one", KernelMachine.LINEAR_PAIRS, 0),
          new Classifier("rbf", KernelMachine.RBF, 1),
          new Classifier("rbf one-versus-one", KernelMachine.RBF_PAIRS, 1),
          new Classifier("mkl", KernelMachine.MKL, 2));

  /** For each feature, the paper's accuracy under its linear, RBF and MKL classifiers. */
  private static final Map<String, List<Double>> PUBLISHED =
      Map.of(
          "sift", List.of(40.51, 42.83, 42.75),
          "sift2", List.of(44.28, 44.34, 46.62),
          "c2", List.of(42.53, 41.98, 45.79),
          "slf", List.of(46.57, 47.05, 49.54),
          "v1like", List.of(47.12, 48.89, 50.83),
          "fusion", List.of(48.52, 50.36, 52.18));

  private final Function<String, Recipe> presets;

  private record Classifier(String name, KernelMachine machine, int publishedColumn) {
    String rowName(String feature) {
      return name + " " + feature;
    }
  }

  /** Uses the presets as they are. */
  public FusionMulticlass() {
    this(Recipe::preset);
  }

  FusionMulticlass(Function<String, Recipe> presets) {
    this.presets = presets;
  }

  @Override
  public String name() {
    return "fusion-multiclass";
  }

  @Override
  public String description() {
    return "All of Caltech-101: six features under the linear, RBF and MKL classifiers";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(ROUNDS, RBF_COST, BASELINES);
  }

  @Override
  public Findings run(Path folder, Settings settings, Job job) throws IOException {
    FusionData data = new FusionData(folder, presets, job);
    Fitter.checkClasses(data.classes());
    List<Dataset.Entry> images =
        data.classes().stream()
            .flatMap(
                label -> data.first(label, FusionData.PER_CLASS, FusionData.PER_CLASS).stream())
            .toList();
    Rounds rounds =
        new Rounds(job, data.classes().size(), settings.get(ROUNDS), settings.get(RBF_COST));
    Array c2 = data.features(images, "hmax");
    Array sift2 = data.features(images, "sift2");
    rounds.score("c2", c2);
    rounds.score("sift2", sift2);
    rounds.score(
        "standardised",
        (trial, random) ->
            trial.combine(c2, sift2, FusionTrial.ELEMENTS, FusionTrial.C2_SHARE, random));
    rounds.score(
        "fusion",
        (trial, random) ->
            trial.fuse(
                trial.combine(c2, sift2, FusionTrial.ELEMENTS, FusionTrial.C2_SHARE, random)));
    rounds.score(
        "even fusion",
        (trial, random) ->
            trial.fuse(
                trial.combine(c2, sift2, FusionTrial.ELEMENTS, FusionTrial.EVEN_SHARE, random)));
    if (settings.get(BASELINES)) {
      for (String baseline : List.of("sift", "slf", "v1like")) {
        rounds.score(baseline, data.features(images, baseline));
      }
    }

    List<String> notes = new ArrayList<>(List.of(FusionTrial.SHARES_NOTE));
    notes.add(
        "Each round splits the same 30 images of a class at random, where the paper uses the UCSD-MIT splits. Prototypes are cut from other images.");
    notes.add(
        "The paper quotes its MKL figures for sift, slf and v1like from the UCSD-MIT data set.");
    notes.add(
        "The paper names only LIBSVM's defaults, which are one-versus-one. The other classifiers here are one-versus-rest, so their figures do not show what its authors did.");
    notes.add(
        "The RBF classifier has C = %s; the paper uses LIBSVM's default of 1."
            .formatted(rounds.rbfCost));
    if (rounds.count < PUBLISHED_ROUNDS) {
      notes.add(
          "This ran %d round(s), not the paper's %d; --set %s.rounds=%2$d gives the full size."
              .formatted(rounds.count, PUBLISHED_ROUNDS, name()));
    }
    return new Findings(
        CLASSIFIERS.stream().map(rounds::table).toList(), List.of(), List.of(), notes);
  }

  /** The rounds, and the accuracies found so far. */
  private static final class Rounds {
    private static final int TRAIN = FusionData.PER_CLASS / 2;

    private final Job job;
    private final int classes;
    private final int count;
    private final double rbfCost;
    private final Map<String, List<Double>> accuracies = new HashMap<>();

    Rounds(Job job, int classes, int count, double rbfCost) {
      this.job = job;
      this.classes = classes;
      this.count = count;
      this.rbfCost = rbfCost;
    }

    void score(String feature, Array values) {
      score(feature, (trial, random) -> trial.whole(values));
    }

    /** Scores a feature under every classifier, from one set of inner products in each round. */
    void score(String feature, BiFunction<FusionTrial, RandomGenerator, Rows> rows) {
      try (Engine engine = job.openEngine()) {
        for (int round = 0; round < count; round++) {
          job.report("scoring " + feature, round, count);
          RandomGenerator random = job.random("round", round);
          List<Splits.Split> byClass =
              IntStream.range(0, classes)
                  .mapToObj(
                      label ->
                          FusionTrial.draw(
                              label * FusionData.PER_CLASS,
                              FusionData.PER_CLASS,
                              TRAIN,
                              TRAIN,
                              random))
                  .toList();
          FusionTrial trial = new FusionTrial(job, engine, byClass);
          List<Products> products = trial.standardised(rows.apply(trial, random));
          for (Classifier classifier : CLASSIFIERS) {
            accuracies
                .computeIfAbsent(classifier.rowName(feature), name -> new ArrayList<>())
                .add(trial.accuracy(classifier.machine(), costOf(classifier.machine()), products));
          }
        }
        job.report("scoring " + feature, count, count);
      }
    }

    Findings.Table table(Classifier classifier) {
      return new Findings.Table(
          "Mean accuracy per class under the %s classifier (%%)".formatted(classifier.name()),
          Stream.of("sift", "sift2", "c2", "slf", "v1like", "standardised", "fusion", "even fusion")
              .filter(feature -> accuracies.containsKey(classifier.rowName(feature)))
              .map(
                  feature ->
                      FusionTrial.row(
                          classifier.rowName(feature),
                          Objects.requireNonNull(accuracies.get(classifier.rowName(feature))),
                          PUBLISHED.containsKey(feature)
                              ? PUBLISHED.get(feature).get(classifier.publishedColumn())
                              : null))
              .toList());
    }

    private double costOf(KernelMachine machine) {
      return switch (machine) {
        case LINEAR, MKL -> PRESET_COST;
        case RBF, RBF_PAIRS -> rbfCost;
        case LINEAR_PAIRS -> FusionTrial.COST;
      };
    }
  }
}
