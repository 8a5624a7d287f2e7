package dev.ventral.internal.graph;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.toml.TomlMapper;

/**
 * Recipes as TOML: {@code [layer.NAME]} tables, after an optional list of presets to include.
 *
 * <p>Of included layers with one name the first counts. The recipe's own tables change those
 * setting by setting, or add layers. An included layer that nothing uses is left out.
 */
public final class RecipeText {
  static final String INCLUDE = "include";
  private static final String LAYER = "layer";

  private RecipeText() {}

  /** Returns the settings that are written for each layer. */
  public static Map<String, Map<String, Object>> read(String toml) {
    Map<?, ?> document = parse(toml);
    Object layers = Objects.requireNonNullElse(document.get(LAYER), Map.of());
    if (document.isEmpty()
        || !Set.of(LAYER, INCLUDE).containsAll(document.keySet())
        || !(layers instanceof Map<?, ?> tables)) {
      throw new IllegalArgumentException(
          "a recipe holds only [layer.NAME] tables, after an optional include = [\"PRESET\"], but this one has "
              + document.keySet());
    }
    Map<String, Map<String, Object>> own = GraphParser.tables(tables);
    Object included = document.get(INCLUDE);
    return included == null ? own : merged(GraphParser.names(included), own);
  }

  /** Returns TOML that {@link #read} reads back as these tables. */
  public static String write(Map<String, Map<String, Object>> tables) {
    // These values are written alike in JSON and TOML, and the TOML writer has no table headers.
    StringJoiner toml = new StringJoiner("\n");
    tables.forEach(
        (name, table) -> {
          toml.add("[layer." + name + "]");
          table.forEach(
              (key, value) ->
                  toml.add(key + " = " + JsonMapper.shared().writeValueAsString(value)));
          toml.add("");
        });
    return toml.toString();
  }

  private static Map<?, ?> parse(String toml) {
    try {
      return new TomlMapper().readValue(toml, Map.class);
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
      throw new IllegalArgumentException(
          "the recipe is not TOML in UTF-8%s: %s".formatted(line, e.getOriginalMessage()), e);
    }
  }

  private static Map<String, Map<String, Object>> merged(
      List<String> presets, Map<String, Map<String, Object>> own) {
    Map<String, Map<String, Object>> tables = new LinkedHashMap<>();
    for (String preset : presets) {
      withInputs(read(Presets.written(preset))).forEach(tables::putIfAbsent);
    }
    own.forEach((name, table) -> tables.merge(name, table, RecipeText::changed));
    Graph graph = Graph.of(tables);
    Set<String> wanted = new HashSet<>(own.keySet());
    wanted.add(graph.classifier().map(Node::name).orElseGet(graph::featureLayer));
    Map<String, Map<String, Object>> complete = withInputs(tables);
    Map<String, Map<String, Object>> used = new LinkedHashMap<>();
    graph.ancestry(wanted).forEach(node -> used.put(node.name(), complete.get(node.name())));
    return used;
  }

  private static Map<String, Object> changed(
      Map<String, Object> base, Map<String, Object> changes) {
    Map<String, Object> table = new LinkedHashMap<>(base);
    if (changes.containsKey("type") && !changes.get("type").equals(base.get("type"))) {
      table.keySet().retainAll(Set.of("inputs"));
    }
    table.putAll(changes);
    return table;
  }

  /** Spells out each "layer above", which would be another one among other layers. */
  private static Map<String, Map<String, Object>> withInputs(
      Map<String, Map<String, Object>> tables) {
    Graph graph = Graph.of(tables);
    tables.forEach(
        (name, table) -> {
          if (!graph.node(name).isInput()) {
            table.putIfAbsent("inputs", graph.node(name).inputs());
          }
        });
    return tables;
  }
}
