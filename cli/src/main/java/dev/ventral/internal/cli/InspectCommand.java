package dev.ventral.internal.cli;

import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "inspect",
    description = "Show a model's settings, provenance and what it has learned.")
final class InspectCommand extends Subcommand {
  @Parameters(paramLabel = "MODEL", description = "A .ventral file.")
  Path file = Path.of("");

  @Override
  void run(Console console) throws IOException {
    Model model = Arguments.model(file);
    answer(console, describe(model), summary(model));
  }

  private static Json describe(Model model) {
    List<Json> layers = new ArrayList<>();
    for (Recipe.Step layer : model.recipe().layers()) {
      Json arrays = new Json();
      model
          .arrays(layer.name())
          .forEach((name, array) -> arrays.put(name, array.shape().extents()));
      layers.add(
          new Json()
              .put("name", layer.name())
              .put("type", layer.type())
              .put("inputs", layer.inputs())
              .put("settings", layer.settings().asMap())
              .put("arrays", arrays));
    }
    return new Json()
        .put("labels", model.labels())
        .put("seed", model.seed())
        .put("provenance", new TreeMap<>(model.provenance()))
        .put("layers", layers);
  }

  private static String summary(Model model) {
    List<List<String>> facts = new ArrayList<>();
    facts.add(
        List.of(
            "labels",
            model.labels().isEmpty()
                ? "none: it has features only"
                : String.join(", ", model.labels())));
    facts.add(List.of("features", model.recipe().featureLayer()));
    facts.add(List.of("seed", Long.toString(model.seed())));
    new TreeMap<>(model.provenance()).forEach((key, value) -> facts.add(List.of(key, value)));
    List<List<String>> arrays = new ArrayList<>();
    for (Recipe.Step layer : model.recipe().layers()) {
      model
          .arrays(layer.name())
          .forEach(
              (name, array) ->
                  arrays.add(List.of(layer.name() + "/" + name, array.shape().toString())));
    }
    return Text.table(facts)
        + "\n"
        + model.recipe().toToml()
        + (arrays.isEmpty() ? "" : "\nLearned arrays:\n" + Text.table(arrays));
  }
}
