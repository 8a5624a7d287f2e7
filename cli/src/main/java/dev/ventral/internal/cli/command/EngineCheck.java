package dev.ventral.internal.cli.command;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.EngineException;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.file.Resources;
import dev.ventral.internal.cli.terminal.Failure;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Learns a tiny model on an engine, and compares its features there and on the reference. */
final class EngineCheck {
  static final String REFERENCE = "reference";

  /** Rounding can flip a near-tie between atoms, so features agree in direction only. */
  private static final double LEAST_COSINE = 0.999;

  private static final int SIDE = 40;

  private final Job job;
  private final Recipe recipe = Recipe.parse(Resources.text("check.toml"));
  private final Dataset pictures;

  record Verdict(int device, boolean passed, String detail) {}

  EngineCheck(Job job) {
    this.job = job;
    this.pictures =
        Dataset.of(
            Drawings.labels().stream()
                .limit(4)
                .map(
                    label ->
                        new Dataset.Entry(
                            ImageSource.of(label, Drawings.draw(label, SIDE, job.random(label, 0))),
                            label))
                .toList());
  }

  Verdict check(String engine, int device) {
    Job tested = job.withEngine(engine).withDevices(List.of(device));
    try {
      return compare(new Trainer(tested).learn(recipe, pictures), tested, device);
    } catch (EngineException | UnsupportedOperationException e) {
      return new Verdict(device, false, Failure.describe(e));
    }
  }

  private Verdict compare(Model model, Job tested, int device) {
    // The last layer only joins the paths, which are compared one by one.
    List<String> paths = recipe.layers().get(recipe.layers().size() - 1).inputs();
    double least = 1;
    try (Predictor actual = model.open(tested);
        Predictor expected = model.open(job.withEngine(REFERENCE).withDevices(List.of(0)))) {
      for (String path : paths) {
        List<float[]> rows = features(actual, path);
        List<float[]> expectedRows = features(expected, path);
        for (int image = 0; image < pictures.size(); image++) {
          double cosine = cosine(rows.get(image), expectedRows.get(image));
          if (!(cosine >= LEAST_COSINE)) {
            return new Verdict(
                device,
                false,
                Text.format(
                    "its %s features have cosine %.6f with reference's, below %s",
                    path, cosine, LEAST_COSINE));
          }
          least = Math.min(least, cosine);
        }
      }
    }
    return new Verdict(
        device,
        true,
        Text.format(
            "%s features agree with reference's, at cosine %.6f or more",
            String.join(", ", paths), least));
  }

  private List<float[]> features(Predictor predictor, String layer) {
    try (Stream<Features> features = predictor.features(pictures.images().stream(), layer)) {
      return features.map(each -> each.values().data()).toList();
    }
  }

  private static double cosine(float[] a, float[] b) {
    return a.length == b.length ? dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) : Double.NaN;
  }

  private static double dot(float[] a, float[] b) {
    return IntStream.range(0, a.length).mapToDouble(i -> (double) a[i] * b[i]).sum();
  }
}
