package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.fit.Scorer;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.DoubleSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;

/** Measures how far a preset's confidence, cross-validation and suspects can be trusted. */
public final class ClassifierChecks implements Experiment {
  private static final double SURE = 0.9;

  private static final double WRONG_SHARE = 0.03;
  private static final int DRAWS = 8;
  private static final int DRAWN_CLASSES = 20;
  private static final int FEW = 4;
  private static final int STRANGERS = 200;
  private static final Shape FRAME = Shape.of(200, 200, 1);

  private static final Setting<String> PRESET =
      Setting.choice("preset", Recipe.presets(), "the recipe to check");
  private static final Setting<List<Integer>> TRAIN =
      Setting.integers(
          "train",
          List.of(30),
          1,
          100_000,
          "training images of each class in turn; the last number serves the rest");
  private static final Setting<Integer> TEST =
      Setting.integer("test", 50, 1, 100_000, "the most test images of each class");
  private static final Setting<Integer> TRIALS =
      Setting.integer(
          "trials", 5, 1, 100, "splits on which cross-validation is compared with the test images");
  private static final Setting<String> UNRELATED =
      Setting.path("unrelated", "a folder of pictures of other things, which should get no label");

  @Override
  public String name() {
    return "classifier-checks";
  }

  @Override
  public String description() {
    return "Any folder of classes: calibration, strange pictures, cross-validation, wrong labels and unequal classes";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(PRESET, TRAIN, TEST, TRIALS, UNRELATED);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) throws IOException {
    return run(Recipe.preset(settings.get(PRESET)), Dataset.read(data), settings, job);
  }

  Findings run(Recipe recipe, Dataset images, Settings settings, Job job) throws IOException {
    images.skipped().forEach(job::skip);
    List<ImageSource> unrelated =
        settings.get(UNRELATED).isEmpty()
            ? List.of()
            : sample(
                Dataset.read(Path.of(settings.get(UNRELATED))).images(),
                STRANGERS,
                job.random("unrelated", 0));
    List<Dataset.Entry> training = new ArrayList<>();
    List<Dataset.Entry> test = new ArrayList<>();
    List<Integer> sizes = settings.get(TRAIN);
    List<String> classes = images.classes();
    for (int label = 0; label < classes.size(); label++) {
      int size = sizes.get(Math.min(label, sizes.size() - 1));
      List<Dataset.Entry> drawn =
          sample(
              ofClass(images.entries(), classes.get(label)),
              size + settings.get(TEST),
              job.random("split", label));
      drawn.stream().limit(size).forEach(training::add);
      drawn.stream().skip(size).forEach(test::add);
    }

    removeCopies(test, training);

    Model model = new Trainer(job).train(recipe, Dataset.of(training));
    Trainer retrainer = new Trainer(job).keeping(model);
    // Unlike a predictor, a trainer leaves the test images' features in the cache for the draws.
    Evaluation heldOut = retrainer.evaluate(recipe, Dataset.of(training), Dataset.of(test));
    List<Findings.Row> accuracy = new ArrayList<>();
    List<Findings.Row> confidence = new ArrayList<>();
    try (Predictor predictor = model.open(job)) {

      confidence.add(row("calibration error", heldOut.calibrationError().orElseThrow()));
      confidence.add(row("test images answered (%)", heldOut.coverage(SURE).answered()));
      if (heldOut.coverage(SURE).answered() > 0) {
        confidence.add(row("of those, right (%)", heldOut.coverage(SURE).right()));
      }
      confidence.add(
          row("black, gray and noise frames answered (%)", answered(predictor, frames(job))));
      if (!unrelated.isEmpty()) {
        confidence.add(row("unrelated pictures answered (%)", answered(predictor, unrelated)));
      }
    }
    List<Evaluation> tested = new ArrayList<>(List.of(heldOut));
    List<Evaluation> estimated =
        new ArrayList<>(List.of(retrainer.crossValidate(recipe, Dataset.of(training))));
    for (int trial = 1; trial < settings.get(TRIALS); trial++) {
      Split split = redrawn(training, test, job.random("trial", trial));
      tested.add(retrainer.evaluate(recipe, split.training, split.test));
      estimated.add(retrainer.crossValidate(recipe, split.training));
    }
    accuracy.add(row("held out", tested));
    accuracy.add(row("cross-validated", estimated));
    accuracy.add(row("held out, first trial", tested.subList(0, 1)));
    accuracy.add(row("cross-validated, first trial", estimated.subList(0, 1)));
    accuracy.add(unequalClasses(retrainer, recipe, training, test, job));
    return new Findings(
        List.of(
            new Findings.Table("Mean accuracy per class (%)", accuracy),
            new Findings.Table("Confidence; an answer needs " + SURE, confidence),
            new Findings.Table(
                "With 3% of the training labels made wrong",
                List.of(
                    row(
                        "wrong among as many top suspects (%)",
                        wrongLabelsFound(retrainer, recipe, training, job))))),
        List.of(),
        List.of(),
        List.of(
            "'unequal classes' is %d draws of up to %d classes, of which every other keeps %d training images."
                .formatted(DRAWS, DRAWN_CLASSES, FEW),
            "Features are learned once, from the first trial's training images. With a cache they are extracted once."));
  }

  private record Split(Dataset training, Dataset test) {}

  /** Deals each class's images anew, as many to each side as before. */
  private static Split redrawn(
      List<Dataset.Entry> training, List<Dataset.Entry> test, RandomGenerator random)
      throws IOException {
    List<Dataset.Entry> all = Stream.concat(training.stream(), test.stream()).toList();
    List<Dataset.Entry> trained = new ArrayList<>();
    List<Dataset.Entry> tested = new ArrayList<>();
    for (String label : Dataset.of(training).classes()) {
      List<Dataset.Entry> drawn = sample(ofClass(all, label), all.size(), random);
      int size = ofClass(training, label).size();
      trained.addAll(drawn.subList(0, size));
      tested.addAll(drawn.subList(size, drawn.size()));
    }
    removeCopies(tested, trained);
    return new Split(Dataset.of(trained), Dataset.of(tested));
  }

  private static void removeCopies(List<Dataset.Entry> test, List<Dataset.Entry> training)
      throws IOException {
    Set<String> trained = new HashSet<>();
    for (Dataset.Entry entry : training) {
      trained.add(entry.image().digest());
    }
    for (Iterator<Dataset.Entry> rest = test.iterator(); rest.hasNext(); ) {
      if (trained.contains(rest.next().image().digest())) {
        rest.remove();
      }
    }
  }

  private static Findings.Row unequalClasses(
      Trainer trainer,
      Recipe recipe,
      List<Dataset.Entry> training,
      List<Dataset.Entry> test,
      Job job) {
    List<Evaluation> draws = new ArrayList<>();
    for (int draw = 0; draw < DRAWS; draw++) {
      RandomGenerator random = job.random("unequal classes", draw);
      List<String> classes = sample(Dataset.of(training).classes(), DRAWN_CLASSES, random);
      List<Dataset.Entry> kept = new ArrayList<>();
      for (int place = 0; place < classes.size(); place++) {
        List<Dataset.Entry> own = ofClass(training, classes.get(place));
        kept.addAll(place % 2 == 0 ? sample(own, FEW, random) : own);
      }
      Dataset tested =
          Dataset.of(test.stream().filter(image -> classes.contains(image.label())).toList());
      draws.add(trainer.evaluate(recipe, Dataset.of(kept), tested));
    }
    return row("unequal classes", draws);
  }

  private static double wrongLabelsFound(
      Trainer trainer, Recipe recipe, List<Dataset.Entry> training, Job job) {
    RandomGenerator random = job.random("wrong labels", 0);
    List<String> classes = Dataset.of(training).classes();
    List<Dataset.Entry> spoiled = new ArrayList<>(training);
    Set<String> wrong = new HashSet<>();
    for (int index :
        Draw.distinct((int) Math.ceil(WRONG_SHARE * training.size()), training.size(), random)) {
      Dataset.Entry entry = training.get(index);
      int other = classes.indexOf(entry.label()) + random.nextInt(1, classes.size());
      spoiled.set(index, new Dataset.Entry(entry.image(), classes.get(other % classes.size())));
      wrong.add(entry.image().name());
    }
    long found =
        trainer.crossValidate(recipe, Dataset.of(spoiled)).suspects().stream()
            .limit(wrong.size())
            .filter(suspect -> wrong.contains(suspect.image().name()))
            .count();
    return 100.0 * found / wrong.size();
  }

  private static double answered(Predictor predictor, List<ImageSource> images) {
    try (Stream<Prediction> predictions = predictor.predict(images.stream())) {
      return 100.0
          * predictions.filter(each -> each.confidence().orElseThrow() >= SURE).count()
          / images.size();
    }
  }

  private static List<ImageSource> frames(Job job) {
    RandomGenerator random = job.random("noise", 0);
    return List.of(
        frame("black", () -> 0), frame("gray", () -> 0.5), frame("noise", random::nextDouble));
  }

  private static ImageSource frame(String name, DoubleSupplier level) {
    Array pixels = Array.zeros(FRAME);
    for (int i = 0; i < pixels.data().length; i++) {
      pixels.data()[i] = (float) level.getAsDouble();
    }
    return ImageSource.of(name, Image.of(pixels));
  }

  private static List<Dataset.Entry> ofClass(List<Dataset.Entry> images, String label) {
    return images.stream().filter(image -> label.equals(image.label())).toList();
  }

  private static <T> List<T> sample(List<T> all, int most, RandomGenerator random) {
    return Arrays.stream(Draw.distinct(most, all.size(), random)).mapToObj(all::get).toList();
  }

  private static Findings.Row row(String name, List<Evaluation> trials) {
    return Findings.Row.ofAccuracy(
        name,
        trials.stream().map(Evaluation::accuracy).toList(),
        Scorer.mean(trials.stream().map(Evaluation::overall).toList()),
        null);
  }

  private static Findings.Row row(String name, double value) {
    return new Findings.Row(name, value, null, null);
  }
}
