package dev.ventral.internal.graph;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import tools.jackson.dataformat.toml.TomlMapper;

/** The recipes that ship in the jar, and the layer types that stand in where a recipe is silent. */
public final class Presets {
  private static final Index INDEX = new TomlMapper().readValue(resource("index"), Index.class);

  record Index(List<String> presets, String classifier, String reduction) {}

  private Presets() {}

  /** Returns the names, the default first. */
  public static List<String> names() {
    return List.copyOf(INDEX.presets);
  }

  /** Returns the type of the classifier that a recipe without one gets. */
  public static String classifierType() {
    return INDEX.classifier;
  }

  /** Returns the type of the layer that shortens features. */
  public static String reductionType() {
    return INDEX.reduction;
  }

  /** Returns a preset as a whole recipe, with whatever it includes written out. */
  public static String toml(String name) {
    String written = written(name);
    if (written.lines().noneMatch(line -> line.startsWith(RecipeText.INCLUDE))) {
      return written;
    }
    return written.lines().takeWhile(line -> line.startsWith("#")).collect(Collectors.joining("\n"))
        + "\n\n"
        + RecipeText.write(RecipeText.read(written));
  }

  static String written(String name) {
    if (!INDEX.presets.contains(name)) {
      throw new IllegalArgumentException(
          "there is no preset '%s'; choose one of %s"
              .formatted(name, String.join(", ", INDEX.presets)));
    }
    return resource(name);
  }

  private static String resource(String name) {
    try (InputStream in =
        Objects.requireNonNull(
            Presets.class.getResourceAsStream("/dev/ventral/presets/" + name + ".toml"), name)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
