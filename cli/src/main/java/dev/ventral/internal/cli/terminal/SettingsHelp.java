package dev.ventral.internal.cli.terminal;

import dev.ventral.layer.Setting;
import java.util.List;
import java.util.Map;

/**
 * Explains the settings of a layer, a layer type or an experiment.
 *
 * @param values those that are set; the others have their defaults
 */
public record SettingsHelp(
    String name, String description, List<Setting<?>> settings, Map<String, Object> values) {
  public String text() {
    StringBuilder text = new StringBuilder(name + ": " + description + "\n");
    for (Setting<?> setting : settings) {
      String value = value(setting).toString();
      text.append(
          "  %s = %s  (%s)\n      %s\n"
              .formatted(
                  setting.name(),
                  value.isEmpty() ? "\"\"" : value,
                  setting.range(),
                  setting.help()));
    }
    return text.toString();
  }

  public Json json() {
    return new Json()
        .put("name", name)
        .put("description", description)
        .put(
            "settings",
            settings.stream()
                .map(
                    setting ->
                        new Json()
                            .put("name", setting.name())
                            .put("value", value(setting))
                            .put("range", setting.range())
                            .put("help", setting.help()))
                .toList());
  }

  private Object value(Setting<?> setting) {
    return values.getOrDefault(setting.name(), setting.fallback());
  }
}
