package dev.ventral.layer;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A checked value for every setting of one layer or experiment. */
public final class Settings {
  private final String owner;
  private final Map<String, Object> values;

  private Settings(String owner, Map<String, Object> values) {
    this.owner = owner;
    this.values = Collections.unmodifiableMap(values);
  }

  /**
   * Checks the given values, and fills in the defaults.
   *
   * @param owner the name of the layer or experiment, for messages
   * @param given numbers, booleans, lists or text, by key
   * @throws IllegalArgumentException if a key is unknown or a value is out of range
   */
  public static Settings of(String owner, List<Setting<?>> declared, Map<String, ?> given) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Setting<?> setting : declared) {
      Object value = Objects.requireNonNullElse(given.get(setting.name()), setting.fallback());
      values.put(setting.name(), Setting.plain(setting.read(owner, value)));
    }
    for (String key : given.keySet()) {
      if (!values.containsKey(key)) {
        throw new IllegalArgumentException(
            "%s has no setting '%s'; it has %s"
                .formatted(
                    owner, key, values.isEmpty() ? "none" : String.join(", ", values.keySet())));
      }
    }
    return new Settings(owner, values);
  }

  /** Returns the value of a declared setting. */
  public <T> T get(Setting<T> setting) {
    Object value = values.get(setting.name());
    if (value == null) {
      throw new IllegalArgumentException(
          "%s does not declare the setting %s".formatted(owner, setting.name()));
    }
    return setting.read(owner, value);
  }

  /** Returns every value as it is written in a recipe, in the order of declaration. */
  public Map<String, Object> asMap() {
    return values;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Settings settings && values.equals(settings.values);
  }

  @Override
  public int hashCode() {
    return values.hashCode();
  }

  @Override
  public String toString() {
    return values.toString();
  }
}
