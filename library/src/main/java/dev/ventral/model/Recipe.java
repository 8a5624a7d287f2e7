package dev.ventral.model;

import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.LayerTypes;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.graph.Presets;
import dev.ventral.internal.graph.RecipeText;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A graph of layers with every setting checked, and nothing learned yet. Immutable.
 *
 * <p>In TOML each layer is a table {@code [layer.NAME]} with its {@code type}, its {@code inputs}
 * (by default the layer above) and that type's settings. A first line {@code include = ["PRESET"]}
 * starts from the layers of presets. Anything wrong with a recipe is an {@link
 * IllegalArgumentException} that names the cause.
 */
public final class Recipe {

  private static final long MAX_FILE_BYTES = 1 << 20;
  private static final String PROTOTYPES = "prototypes";

  private final Graph graph;

  /**
   * One layer of a recipe.
   *
   * @param name what other layers, settings and model files call it
   * @param type the name of its {@link LayerType}
   * @param inputs the layers whose outputs it takes
   * @param settings a value for each setting of its type
   */
  public record Step(String name, String type, List<String> inputs, Settings settings) {}

  Recipe(Graph graph) {
    this.graph = graph;
  }

  /** Returns the names of the presets, the default first. */
  public static List<String> presets() {
    return Presets.names();
  }

  /** Returns a preset. */
  public static Recipe preset(String name) {
    return parse(presetToml(name));
  }

  /** Returns a preset as a whole recipe. Its first line is a comment that describes it. */
  public static String presetToml(String name) {
    return Presets.toml(name);
  }

  /** Reads a TOML file in UTF-8, of at most 1 MiB. */
  public static Recipe read(Path file) throws IOException {
    if (Files.size(file) > MAX_FILE_BYTES) {
      throw new IllegalArgumentException(file + " is larger than 1 MiB, so it is not a recipe");
    }
    try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
      return parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
    }
  }

  /** Reads TOML text. */
  public static Recipe parse(String toml) {
    return new Recipe(Graph.of(RecipeText.read(toml)));
  }

  /** Returns every layer type on the class path, by name. */
  public static List<LayerType> layerTypes() {
    return List.copyOf(LayerTypes.all().values());
  }

  /** Returns the names of the layer types that are classifiers. */
  public static List<String> classifiers() {
    return LayerTypes.classifiers();
  }

  /** Changes settings, each written as {@code layer.key=value}. They are checked together. */
  public Recipe set(String... assignments) {
    return edited(
        tables -> {
          for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            String[] path = sides[0].split("\\.", 2);
            if (sides.length < 2 || path.length < 2) {
              throw new IllegalArgumentException(
                  "'%s' is not a setting; write LAYER.key=value, as in input.size=200"
                      .formatted(assignment));
            }
            table(tables, graph.node(graph.owner(path[0].strip())))
                .put(path[1].strip(), sides[1].strip().replaceAll("^([\"'])(.*)\\1$", "$2"));
          }
        });
  }

  /** Ends the recipe in a classifier of this type. One of that type already there is kept. */
  public Recipe withClassifier(String type) {
    if (graph.classifier().filter(node -> node.type().name().equals(type)).isPresent()) {
      return this;
    }
    String name = graph.classifier().map(Node::name).orElseGet(() -> unused("classifier"));
    Recipe changed =
        edited(tables -> tables.put(name, Map.of("type", type, "inputs", featureLayer())));
    if (changed.graph.classifier().isEmpty()) {
      throw new IllegalArgumentException(
          "layer type %s is not a classifier; choose one of %s"
              .formatted(type, String.join(", ", classifiers())));
    }
    return changed.withBiasIfShortened();
  }

  /**
   * Takes prototypes from a folder of images, for every layer that has prototypes, or from a MATLAB
   * patch set, for the first such layer.
   */
  public Recipe withPrototypes(Path source) {
    List<Node> users = withPrototypeSetting();
    if (users.isEmpty()) {
      throw new IllegalArgumentException(
          "no layer of this recipe has prototypes; these presets have: "
              + presets().stream()
                  .filter(name -> !preset(name).withPrototypeSetting().isEmpty())
                  .collect(Collectors.joining(", ")));
    }
    List<Node> chosen = Files.isDirectory(source) ? users : users.subList(0, 1);
    return edited(
        tables -> chosen.forEach(node -> table(tables, node).put(PROTOTYPES, source.toString())));
  }

  /** Shortens the features to this many principal components, in a layer named {@code pca}. */
  public Recipe withDimensions(int dimensions) {
    if (isShortened()) {
      return set(featureLayer() + ".dimensions=" + dimensions);
    }
    String type = Presets.reductionType();
    String name = unused(type);
    return edited(
            tables -> {
              tables.put(
                  name, Map.of("type", type, "inputs", featureLayer(), "dimensions", dimensions));
              graph.classifier().ifPresent(node -> table(tables, node).put("inputs", name));
            })
        .withBiasIfShortened();
  }

  /** Returns the layers, each after its inputs. */
  public List<Step> layers() {
    return graph.nodes().stream()
        .map(node -> new Step(node.name(), node.type().name(), node.inputs(), node.settings()))
        .toList();
  }

  /** Returns the layer that gives the features: the classifier's input, or else the last layer. */
  public String featureLayer() {
    return graph.featureLayer();
  }

  /** Returns TOML that {@link #parse} reads back as this recipe, with every setting spelled out. */
  public String toToml() {
    return RecipeText.write(graph.tables());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Recipe recipe && layers().equals(recipe.layers());
  }

  @Override
  public int hashCode() {
    return layers().hashCode();
  }

  @Override
  public String toString() {
    return toToml();
  }

  Graph graph() {
    return graph;
  }

  /** Returns this recipe, ending in the default classifier if it has none. */
  Recipe classifying() {
    return graph.classifier().isPresent() ? this : withClassifier(Presets.classifierType());
  }

  private boolean isShortened() {
    return graph.node(featureLayer()).type().name().equals(Presets.reductionType());
  }

  /** Principal components are centred, so no direction among them can stand in for an offset. */
  private Recipe withBiasIfShortened() {
    return graph
        .classifier()
        .filter(node -> isShortened())
        .map(node -> edited(tables -> table(tables, node).replace("bias", 0.0, 1.0)))
        .orElse(this);
  }

  private List<Node> withPrototypeSetting() {
    return graph.nodes().stream()
        .filter(node -> node.settings().asMap().containsKey(PROTOTYPES))
        .toList();
  }

  private Recipe edited(Consumer<Map<String, Map<String, Object>>> edit) {
    Map<String, Map<String, Object>> tables = graph.tables();
    edit.accept(tables);
    return new Recipe(Graph.of(tables));
  }

  private String unused(String name) {
    return graph.tables().containsKey(name) ? unused(name + "_") : name;
  }

  private static Map<String, Object> table(Map<String, Map<String, Object>> tables, Node node) {
    return Objects.requireNonNull(tables.get(node.name()));
  }
}
