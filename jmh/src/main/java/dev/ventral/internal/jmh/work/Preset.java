package dev.ventral.internal.jmh.work;

import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The presets that are timed from JPEG bytes to feature vector. */
public enum Preset {
  MHMP("mhmp", 300, 200, 4, 512),
  HMAX("hmax", 140, 140, 16, 2048),
  HMP_FAST("hmp-fast", 300, 200, 32, 2048),
  DEFAULT(Recipe.presets().get(0), 300, 200, 32, 1024),
  TEXTURE("texture", 300, 200, 8, 256),
  MHMP_DENSE("mhmp-dense", 300, 200, 4, 512),
  BEST("best", 300, 200, 4, 512),
  A1("hmp-a1", 300, 200, 4, 512),
  A2("hmp-a2", 300, 200, 4, 512),
  B1("hmp-b1", 300, 200, 4, 512),
  B2("hmp-b2", 300, 200, 4, 512),
  B3("hmp-b3", 300, 200, 4, 512),
  HMAX_ON_PHOTOS("hmax", 300, 200, 16, 2048),
  SIFT2("sift2", 300, 200, 16, 2048),
  FUSION("fusion", 300, 200, 16, 2048),
  SLF("slf", 300, 200, 16, 2048),
  V1LIKE("v1like", 300, 200, 16, 2048),
  SIFT("sift", 300, 200, 16, 2048);

  private static final int TRAINING_PICTURES = 8;

  private final String recipe;
  private final int width;
  private final int height;
  private final int onCpu;
  private final int onGpu;

  Preset(String recipe, int width, int height, int onCpu, int onGpu) {
    this.recipe = recipe;
    this.width = width;
    this.height = height;
    this.onCpu = onCpu;
    this.onGpu = onGpu;
  }

  /** Returns every preset that ships, on pictures of one size. */
  public static List<Preset> onPhotos() {
    return Stream.of(values()).filter(preset -> preset != HMAX).toList();
  }

  public String recipe() {
    return recipe;
  }

  public String label() {
    return "`%s`, %d × %d".formatted(recipe, width, height);
  }

  /** Returns the images of one timed call. */
  public int images(Size size) {
    return size.pick(2, onCpu, onGpu);
  }

  /** Takes the folder that {@link Pictures#of} does. */
  public Pictures pictures(String folder) throws IOException {
    return Pictures.of(folder, width, height);
  }

  /**
   * Returns a model of the preset's own sizes. It learns only briefly, which lowers its accuracy
   * and leaves the work of extraction as it is. The first call keeps it in a folder for the rest.
   */
  public Model model(Size size, Pictures pictures, Job job, Path folder) throws IOException {
    Path file = folder.resolve("%s-%s.ventral".formatted(this, size));
    if (!Files.exists(file)) {
      Files.createDirectories(folder);
      Job everyCore = job.withThreads(Runtime.getRuntime().availableProcessors());
      int count = size == Size.SMOKE ? 2 : TRAINING_PICTURES;
      new Trainer(everyCore).learn(brief(size), pictures.unlabelled(count)).save(file);
    }
    return Model.load(file);
  }

  /** Returns the preset with little learning and, for a smoke test, with small layers. */
  Recipe brief(Size size) {
    return with(
        size == Size.SMOKE
            ? Map.of(
                "iterations",
                1,
                "samples",
                64,
                "atoms",
                12,
                "count",
                8,
                "components",
                4,
                "dimensions",
                8,
                "size",
                64,
                "minimum",
                this == BEST ? 96 : 52)
            : this == SLF
                // Its largest prototypes need two more rows than these pictures have once resized.
                ? Map.of("minimum", 95)
                : Map.of("iterations", 1, "samples", 4000));
  }

  /** Returns the preset with these settings in every layer that has them. */
  Recipe with(Map<String, Integer> settings) {
    Recipe preset = Recipe.preset(recipe);
    List<String> changes = new ArrayList<>();
    for (Recipe.Step layer : preset.layers()) {
      settings.forEach(
          (name, value) -> {
            if (layer.settings().asMap().containsKey(name)) {
              changes.add("%s.%s=%d".formatted(layer.name(), name, value));
            }
          });
    }
    // One at a time, a setting could be refused for not fitting another that is yet to change.
    return preset.set(changes.toArray(String[]::new));
  }
}
