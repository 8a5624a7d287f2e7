package dev.ventral.internal.graph;

import dev.ventral.internal.layer.WithheldPath;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Staged;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * One named layer of a graph, with its settings checked.
 *
 * @param version the version of its type that it computes, which is older in an older model
 */
public record Node(
    String name, LayerType type, int version, List<String> inputs, Settings settings, Layer layer) {
  /** The key under which a table names an older version of its type. */
  public static final String VERSION = "type-version";

  /** Returns whether this layer reads the image itself. */
  public boolean isInput() {
    return type instanceof InputType;
  }

  /** Returns whether this layer scores classes. */
  public boolean isClassifier() {
    return layer.learning() == Learning.LABELS;
  }

  /** Returns whether this layer learns from every training image, rather than from a sample. */
  public boolean needsEveryImage() {
    return isClassifier() || layer.learning() == Learning.ALL_IMAGES;
  }

  /** Returns the table that describes this layer in a recipe. */
  public Map<String, Object> table() {
    Map<String, Object> table = new LinkedHashMap<>();
    table.put("type", type.name());
    if (version != type.version()) {
      table.put(VERSION, version);
    }
    if (!isInput()) {
      table.put("inputs", inputs);
    }
    table.putAll(settings.asMap());
    return table;
  }

  /** Returns the settings with every path withheld. */
  public Map<String, Object> publicSettings() {
    Map<String, Object> values = new LinkedHashMap<>(settings.asMap());
    type.settings().stream()
        .filter(Setting::isPath)
        .forEach(path -> values.put(path.name(), WithheldPath.of(settings.get(path).toString())));
    return values;
  }

  /** Returns this layer as one that has an ability, if it has. */
  public <A> Optional<A> as(Class<A> ability) {
    return Optional.of(layer).filter(ability::isInstance).map(ability::cast);
  }

  /** Returns this layer's intermediate stage, if it has one, as a layer with the same inputs. */
  Optional<Node> stage() {
    return as(Staged.class)
        .map(
            staged ->
                new Node(
                    staged.stageName(name), type, version, inputs, settings, staged::openStage));
  }

  /** Runs one of this layer's calls, adding the layer's name to any complaint. */
  public <T> T named(Supplier<T> call) {
    try {
      return call.get();
    } catch (LayerComplaint e) {
      throw e;
    } catch (IllegalArgumentException e) {
      throw new LayerComplaint("layer %s: %s".formatted(name, e.getMessage()), e);
    }
  }

  /** A complaint that already names its layer. */
  public static final class LayerComplaint extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    public LayerComplaint(String message, Throwable cause) {
      super(message, cause);
    }
  }
}
