package dev.ventral.internal.experiment;

import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.model.Recipe;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What the experiments of Bo, Ren and Fox (2013) let a user vary, and how that shapes a recipe. */
final class HmpSettings {
  static final Setting<Integer> SIZE =
      Setting.integer("size", 300, 52, 2000, "pixels along an image's longer side");
  static final Setting<Integer> TRAIN =
      Setting.integer("train", 30, 1, 1000, "training images of each class");
  static final Setting<Integer> TEST =
      Setting.integer("test", 50, 1, 1000, "most test images of each class");
  static final Setting<Integer> TRIALS = Setting.integer("trials", 5, 1, 100, "random splits");

  private HmpSettings() {}

  static Setting<Integer> atoms(int published) {
    return Setting.integer("atoms", published, 10, 16_384, "atoms in the last layer of each path");
  }

  /** Returns a preset with the chosen image size and number of last-layer atoms. */
  static Recipe recipe(String preset, int size, int atoms) {
    Recipe recipe = Recipe.preset(preset);
    Stream<String> lastLayers =
        recipe.layers().stream().map(Recipe.Step::name).filter(name -> name.endsWith("-codes"));
    return recipe.set(
        Stream.concat(
                Stream.of("input.size=" + size), lastLayers.map(name -> name + ".atoms=" + atoms))
            .toArray(String[]::new));
  }

  /** Returns a recipe's layers as tables that can be extended into a larger graph. */
  static Map<String, Map<String, Object>> tables(Recipe recipe) {
    Map<String, Map<String, Object>> tables = new LinkedHashMap<>();
    for (Recipe.Step step : recipe.layers()) {
      Map<String, Object> table = new LinkedHashMap<>(step.settings().asMap());
      table.putAll(Map.of("type", step.type(), "inputs", step.inputs()));
      tables.put(step.name(), table);
    }
    return tables;
  }

  /** Says which of some settings, whose defaults are the published values, were changed. */
  static List<String> departures(Settings settings, List<Setting<?>> published) {
    return published.stream()
        .filter(setting -> !settings.get(setting).equals(setting.fallback()))
        .map(
            setting ->
                "This run has %s = %s; the paper has %s."
                    .formatted(setting.name(), settings.get(setting), setting.fallback()))
        .toList();
  }
}
