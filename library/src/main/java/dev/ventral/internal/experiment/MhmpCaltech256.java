package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.dataset.Layouts;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Protocol;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** M-HMP on Caltech-256 (Bo, Ren and Fox 2013), at several numbers of training images. */
public final class MhmpCaltech256 implements Experiment {
  private static final Map<Integer, Double> PUBLISHED =
      Map.of(15, 42.7, 30, 50.7, 45, 54.8, 60, 58.0);
  private static final Setting<Integer> ATOMS = HmpSettings.atoms(2000);
  private static final Setting<List<Integer>> TRAIN =
      Setting.integers(
          "train",
          List.of(15, 30, 45, 60),
          1,
          1000,
          "training images of each class; the rest are tested");

  @Override
  public String name() {
    return "mhmp-caltech256";
  }

  @Override
  public String description() {
    return "M-HMP on Caltech-256; give it a cache, so that each image is extracted once";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(TRAIN, HmpSettings.TRIALS, HmpSettings.SIZE, ATOMS);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) throws IOException {
    Dataset images = Layouts.caltech256(data);
    Recipe recipe = HmpSettings.recipe("mhmp", settings.get(HmpSettings.SIZE), settings.get(ATOMS));
    List<Findings.Row> rows = new ArrayList<>();
    for (int train : new TreeSet<>(settings.get(TRAIN))) {
      Protocol protocol = new Protocol(train, Integer.MAX_VALUE, settings.get(HmpSettings.TRIALS));
      Evaluation result = new Trainer(job).evaluate(recipe, images, protocol);
      rows.add(
          Findings.Row.ofAccuracy(
              "mhmp " + train, result.trials(), result.overall(), PUBLISHED.get(train)));
    }
    return new Findings(
        List.of(
            new Findings.Table(
                "Mean per-class accuracy on Caltech-256 by training images a class, in percent",
                rows)),
        List.of(),
        List.of(),
        HmpSettings.departures(settings, settings()));
  }
}
