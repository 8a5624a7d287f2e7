package dev.ventral.internal.experiment;

import dev.ventral.internal.dataset.Layouts;
import dev.ventral.job.Job;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** M-HMP on a data set that comes with its own split into training and test images. */
public abstract class MhmpFixedSplit implements Experiment {
  private final String name;
  private final String title;
  private final Setting<Integer> atoms;
  private final Map<String, Double> publishedByPreset;

  private MhmpFixedSplit(
      String name, String title, int atoms, Map<String, Double> publishedByPreset) {
    this.name = name;
    this.title = title;
    this.atoms = HmpSettings.atoms(atoms);
    this.publishedByPreset = new TreeMap<>(publishedByPreset);
  }

  abstract Layouts.Split read(Path data) throws IOException;

  List<String> notes() {
    return List.of();
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return "M-HMP on " + title + ", with the official split";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(HmpSettings.SIZE, atoms);
  }

  @Override
  public Findings run(Path data, Settings settings, Job job) throws IOException {
    Layouts.Split split = read(data);
    List<Findings.Row> rows = new ArrayList<>();
    publishedByPreset.forEach(
        (preset, published) -> {
          Recipe recipe =
              HmpSettings.recipe(preset, settings.get(HmpSettings.SIZE), settings.get(atoms));
          Evaluation result = new Trainer(job).evaluate(recipe, split.train(), split.test());
          rows.add(
              Findings.Row.ofAccuracy(
                  preset.replaceFirst("^hmp-", ""), result.trials(), result.overall(), published));
        });
    return new Findings(
        List.of(new Findings.Table("Mean per-class accuracy on " + title + ", in percent", rows)),
        List.of(),
        List.of(),
        Stream.concat(HmpSettings.departures(settings, settings()).stream(), notes().stream())
            .toList());
  }

  /** Indoor scenes (Quattoni and Torralba 2009). */
  public static final class Scenes extends MhmpFixedSplit {
    /** Takes the published figures. */
    public Scenes() {
      super("mhmp-scenes", "MIT Scenes-67", 1000, Map.of("mhmp", 51.2, "hmp-a2", 44.4));
    }

    @Override
    Layouts.Split read(Path data) throws IOException {
      return Layouts.scenes67(data);
    }
  }

  /** Breeds of cats and dogs (Parkhi et al. 2012), from whole images. */
  public static final class Pets extends MhmpFixedSplit {
    /** Takes the published figures. */
    public Pets() {
      super("mhmp-pets", "Oxford-IIIT Pet", 3000, Map.of("mhmp", 53.4, "hmp-b2", 43.5));
    }

    @Override
    Layouts.Split read(Path data) throws IOException {
      return Layouts.pets(data);
    }
  }

  /** Species of birds (Welinder et al. 2010), cropped to their boxes. */
  public static final class Birds extends MhmpFixedSplit {
    /** Takes the published figure. */
    public Birds() {
      super("mhmp-birds", "Caltech-UCSD Birds-200", 3000, Map.of("mhmp", 30.3));
    }

    @Override
    Layouts.Split read(Path data) throws IOException {
      return Layouts.birds(data, true);
    }

    @Override
    List<String> notes() {
      return List.of(
          "The published figure is for the 2010 edition, with 15 training images a class; the 2011 edition has about 30.");
    }
  }
}
