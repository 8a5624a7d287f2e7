package dev.ventral.internal.graph;

import dev.ventral.internal.service.Services;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Settings;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the layer types on the class path. */
public final class LayerTypes {
  private LayerTypes() {}

  /** Returns every type, by name. */
  public static Map<String, LayerType> all() {
    Map<String, LayerType> types = new TreeMap<>();
    Stream.concat(
            Stream.of(new InputType(), new ConcatType()), Services.load(LayerType.class).stream())
        .forEach(type -> types.putIfAbsent(type.name(), type));
    return types;
  }

  /** Returns the names of the types that are classifiers under their default settings. */
  public static List<String> classifiers() {
    return all().values().stream().filter(LayerTypes::classifies).map(LayerType::name).toList();
  }

  private static boolean classifies(LayerType type) {
    try {
      Settings defaults = Settings.of(type.name(), type.settings(), Map.of());
      return type.create(defaults).learning() == Learning.LABELS;
    } catch (IllegalArgumentException needsSettings) {
      return false;
    }
  }
}
