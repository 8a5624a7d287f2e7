package dev.ventral.internal.graph;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Settings;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a recipe's tables into checked nodes, each after its inputs. */
final class GraphParser {
  private static final int MAX_LAYERS = 1000;

  private final Map<String, LayerType> types = LayerTypes.all();
  private final Map<String, Node> declared = new LinkedHashMap<>();
  private final Map<String, Node> ordered = new LinkedHashMap<>();

  private GraphParser() {}

  /** Returns a copy of parsed TOML or JSON as tables, by layer name. */
  static Map<String, Map<String, Object>> tables(Map<?, ?> parsed) {
    Map<String, Map<String, Object>> tables = new LinkedHashMap<>();
    parsed.forEach(
        (name, value) -> {
          Map<String, Object> table = new LinkedHashMap<>();
          if (value instanceof Map<?, ?> settings) {
            settings.forEach((key, setting) -> table.put(key.toString(), setting));
          }
          tables.put(name.toString(), table);
        });
    return tables;
  }

  /** Reads a list of names, or one name alone. */
  static List<String> names(Object given) {
    return (given instanceof List<?> names ? names : List.of(given))
        .stream().map(Object::toString).toList();
  }

  static Map<String, Node> parse(Map<?, ?> tables) {
    if (tables.isEmpty() || tables.size() > MAX_LAYERS) {
      throw new IllegalArgumentException(
          "a recipe needs from 1 to %d [layer.NAME] tables, not %d"
              .formatted(MAX_LAYERS, tables.size()));
    }
    GraphParser parser = new GraphParser();
    List<String> above = List.of();
    for (var entry : tables(tables).entrySet()) {
      Node node = parser.node(entry.getKey(), entry.getValue(), above);
      parser.declared.put(node.name(), node);
      above = List.of(node.name());
    }
    parser.declared.values().forEach(node -> parser.place(node, new LinkedHashSet<>()));
    return parser.ordered;
  }

  private Node node(String name, Map<String, Object> given, List<String> above) {
    if (!name.matches("[A-Za-z0-9_-]{1,64}")) {
      throw new IllegalArgumentException(
          "'%s' cannot name a layer; use up to 64 letters, digits, hyphens and underscores"
              .formatted(name));
    }
    if (given.get("type") == null) {
      throw new IllegalArgumentException(
          "layer %s needs a table [layer.%1$s] with a type, one of %s".formatted(name, known()));
    }
    LayerType type = typeOf(name, String.valueOf(given.remove("type")));
    List<String> inputs = inputsOf(name, type, given.remove("inputs"), above);
    int version = versionOf(name, type, given.remove(Node.VERSION));
    Settings settings = Settings.of(name, type.settings(), given);
    try {
      Layer layer =
          version == type.version() ? type.create(settings) : type.createOlder(version, settings);
      return new Node(name, type, version, inputs, settings, layer);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("layer %s: %s".formatted(name, e.getMessage()), e);
    }
  }

  private LayerType typeOf(String layer, String name) {
    LayerType type = types.get(name);
    if (type == null) {
      throw new IllegalArgumentException(
          "layer %s has the unknown type '%s'; choose one of %s, or put the jar that provides it, with its META-INF/services file, on the class path"
              .formatted(layer, name, known()));
    }
    return type;
  }

  private static int versionOf(String layer, LayerType type, @Nullable Object given) {
    if (given == null) {
      return type.version();
    }
    if (given instanceof Integer version && version <= type.version()) {
      return version;
    }
    throw new IllegalArgumentException(
        "layer %s needs version %s of layer type %s, which is newer than the one installed; upgrade it"
            .formatted(layer, given, type.name()));
  }

  private static List<String> inputsOf(
      String layer, LayerType type, @Nullable Object given, List<String> above) {
    boolean root = type instanceof InputType;
    List<String> inputs = given != null ? names(given) : root ? List.of() : above;
    if (root != inputs.isEmpty() || (inputs.size() > 1 && !type.takesSeveralInputs())) {
      String takes =
          root ? "no inputs" : type.takesSeveralInputs() ? "one or more inputs" : "one input";
      throw new IllegalArgumentException(
          "layer %s of type %s takes %s, not %s; a graph starts at a layer of type input, and concat joins layers"
              .formatted(layer, type.name(), takes, inputs));
    }
    return inputs;
  }

  private void place(Node node, Set<String> path) {
    if (ordered.containsKey(node.name())) {
      return;
    }
    if (!path.add(node.name())) {
      throw new IllegalArgumentException(
          "layers %s feed each other in a circle; change their inputs".formatted(path));
    }
    for (String name : node.inputs()) {
      Node input = declared.get(name);
      if (input == null) {
        throw new IllegalArgumentException(
            "layer %s takes '%s', which is not a layer; there are %s"
                .formatted(node.name(), name, String.join(", ", declared.keySet())));
      }
      if (input.isClassifier()) {
        throw new IllegalArgumentException(
            "layer %s takes the classifier %s, which must come last".formatted(node.name(), name));
      }
      place(input, path);
    }
    path.remove(node.name());
    ordered.put(node.name(), node);
  }

  private String known() {
    return String.join(", ", types.keySet());
  }
}
