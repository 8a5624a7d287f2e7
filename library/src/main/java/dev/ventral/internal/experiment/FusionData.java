package dev.ventral.internal.experiment;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.dataset.Layouts;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import dev.ventral.model.Features;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Caltech-101 as the three fusion experiments use it.
 *
 * <p>Each class is shuffled once, and an experiment takes its first images. Prototypes come from
 * images that none of them tests on. So all three compute the same features of the same images, and
 * one cache serves them all.
 */
final class FusionData {
  static final String BACKGROUND = "BACKGROUND_Google";

  /** The categories that are told from the background, in the paper's order. */
  static final List<String> CATEGORIES =
      List.of(
          "butterfly",
          "brain",
          "bonsai",
          "chandelier",
          "car_side",
          "airplanes",
          "buddha",
          "scorpion");

  /** The images of each class that the multiclass experiment splits. */
  static final int PER_CLASS = 30;

  /** The images after those, of each other class, that prototypes are cut from. */
  static final int SPARE = 6;

  private final Job job;
  private final Function<String, Recipe> presets;
  private final Map<String, List<Dataset.Entry>> shuffled = new TreeMap<>();
  private final Map<Dataset.Entry, Boolean> checked = new HashMap<>();

  /** Takes the recipe of each feature from {@code presets}, by its preset's name. */
  FusionData(Path folder, Function<String, Recipe> presets, Job job) throws IOException {
    this.job = job;
    this.presets = presets;
    Dataset all = Layouts.caltech101(folder);
    all.skipped().forEach(job::skip);
    for (String label : all.classes()) {
      List<Dataset.Entry> own =
          all.entries().stream().filter(entry -> label.equals(entry.label())).toList();
      int[] order = Draw.distinct(own.size(), own.size(), job.random("fusion pool " + label, 0));
      shuffled.put(label, Arrays.stream(order).mapToObj(own::get).toList());
    }
  }

  List<String> classes() {
    return List.copyOf(shuffled.keySet());
  }

  /** Returns the first readable images of a class: at most {@code most}, at least {@code least}. */
  List<Dataset.Entry> first(String label, int least, int most) {
    List<Dataset.Entry> images = readable(label).limit(most).toList();
    if (images.size() < least) {
      throw new IllegalArgumentException(
          "class '%s' has %d readable images but the experiment needs %d; give the whole of Caltech-101"
              .formatted(label, images.size(), least));
    }
    return images;
  }

  /** Returns a preset's features, with some settings changed, as one row for each image. */
  Array features(List<Dataset.Entry> images, String preset, String... settings) {
    Model model = new Trainer(job).learn(presets.apply(preset).set(settings), prototypeImages());
    try (Predictor predictor = model.open(job);
        Stream<Features> stream = predictor.features(images.stream().map(Dataset.Entry::image))) {
      Iterator<Features> rows = stream.iterator();
      float[] first = rows.next().values().data();
      HeapBudget.require(
          (long) Float.BYTES * first.length * images.size(), "keeping the features of " + preset);
      Array features = Array.zeros(Shape.of(images.size(), first.length));
      for (int row = 0; row < images.size(); row++) {
        System.arraycopy(
            row == 0 ? first : rows.next().values().data(),
            0,
            features.data(),
            row * first.length,
            first.length);
      }
      return features;
    }
  }

  private Dataset prototypeImages() {
    List<Dataset.Entry> spare =
        shuffled.keySet().stream()
            .filter(label -> !label.equals(BACKGROUND) && !CATEGORIES.contains(label))
            .flatMap(label -> readable(label).limit(PER_CLASS + SPARE).skip(PER_CLASS))
            .toList();
    if (spare.isEmpty()) {
      throw new IllegalArgumentException(
          "prototypes need a class of more than %d images besides %s and the background; give the whole of Caltech-101"
              .formatted(PER_CLASS, CATEGORIES));
    }
    return Dataset.of(spare);
  }

  /** Decodes images as they are asked for, and each only once. */
  private Stream<Dataset.Entry> readable(String label) {
    return shuffled.getOrDefault(label, List.of()).stream()
        .filter(entry -> checked.computeIfAbsent(entry, this::isReadable));
  }

  private boolean isReadable(Dataset.Entry entry) {
    job.checkCancelled();
    try {
      return entry.image().read(image -> true);
    } catch (IOException e) {
      job.skip(new Skipped(entry.image().name(), String.valueOf(e.getMessage())));
      return false;
    }
  }
}
