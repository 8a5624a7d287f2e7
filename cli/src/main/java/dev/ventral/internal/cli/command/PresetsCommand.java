package dev.ventral.internal.cli.command;

import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.SettingsHelp;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Recipe;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "presets", description = "List the presets, or print one as TOML for --config.")
public final class PresetsCommand extends Subcommand {
  @Parameters(
      paramLabel = "NAME",
      arity = "0..1",
      completionCandidates = CompletionNames.Presets.class,
      description = "One of ${COMPLETION-CANDIDATES}.")
  @Nullable String name;

  @Option(
      names = "--layers",
      order = 0,
      description = "Explain the settings of each layer of NAME, or of every layer type.")
  boolean layers;

  record Preset(String name, String description) {}

  @Override
  public void run(Console console) {
    if (layers) {
      List<SettingsHelp> owners = name == null ? layerTypes() : layersOf(Recipe.preset(name));
      answer(
          console,
          new Json().put("layers", owners.stream().map(SettingsHelp::json).toList()),
          owners.stream().map(SettingsHelp::text).collect(Collectors.joining("\n")));
    } else if (name != null) {
      String toml = Recipe.presetToml(name);
      answer(console, new Json().put("name", name).put("toml", toml), toml);
    } else {
      List<Preset> presets = Recipe.presets().stream().map(PresetsCommand::preset).toList();
      answer(
          console,
          new Json().put("presets", presets),
          Text.table(
              presets.stream()
                  .map(preset -> List.of(preset.name(), preset.description()))
                  .toList()));
    }
  }

  private static Preset preset(String name) {
    return new Preset(
        name, Recipe.presetToml(name).lines().findFirst().orElse("").replaceFirst("^#\\s*", ""));
  }

  private static List<SettingsHelp> layerTypes() {
    return Recipe.layerTypes().stream()
        .map(type -> new SettingsHelp(type.name(), "layer type", type.settings(), Map.of()))
        .toList();
  }

  private static List<SettingsHelp> layersOf(Recipe recipe) {
    return recipe.layers().stream()
        .flatMap(
            layer ->
                Recipe.layerTypes().stream()
                    .filter(type -> type.name().equals(layer.type()))
                    .map(
                        type ->
                            new SettingsHelp(
                                layer.name(),
                                "type " + type.name(),
                                type.settings(),
                                layer.settings().asMap())))
        .toList();
  }
}
