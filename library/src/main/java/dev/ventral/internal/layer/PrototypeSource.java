package dev.ventral.internal.layer;

import dev.ventral.dataset.Dataset;
import dev.ventral.dataset.Labeling;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Training;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Where a layer's prototypes come from: its training images, a folder of others, or a file. */
public final class PrototypeSource {
  /** The setting of a layer that takes no file. */
  public static final Setting<String> FOLDER =
      Setting.path(
          "prototypes", "a folder of images to learn from; by default the training images");

  private final Optional<Path> path;

  /** Takes the value of a layer's setting {@code prototypes}, which is empty by default. */
  public PrototypeSource(String setting) {
    path = setting.isEmpty() ? Optional.empty() : Optional.of(Path.of(setting));
  }

  /** Returns what the layer learns from. */
  public Learning learning() {
    return path.isPresent() ? Learning.FILES : Learning.SAMPLE;
  }

  /** Returns the file that holds ready-made prototypes, unless they are to be cut from images. */
  public Optional<Path> file() {
    return path.filter(Files::isRegularFile);
  }

  /** Returns the images to cut prototypes from. */
  public Training images(Training training) {
    if (path.isEmpty()) {
      return training;
    }
    if (WithheldPath.isOne(path.get().toString())) {
      throw new IllegalArgumentException(
          "this recipe comes from a model, which does not say where its prototypes came from; give them again");
    }
    if (file().isPresent()) {
      throw new IllegalArgumentException(
          "%s is a file, but this layer cuts its prototypes from images; name a folder of them"
              .formatted(path.get()));
    }
    try {
      return training.sampleOf(Dataset.read(Labeling.none(), path.get()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
