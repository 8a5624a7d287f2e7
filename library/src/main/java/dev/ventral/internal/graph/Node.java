package dev.ventral.internal.graph;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Settings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** One named layer of a graph, with its settings checked. */
public record Node(
    String name, LayerType type, List<String> inputs, Settings settings, Layer layer) {
  /** Returns whether this layer reads the image itself. */
  public boolean isInput() {
    return type instanceof InputType;
  }

  /** Returns whether this layer scores classes. */
  public boolean isClassifier() {
    return layer.learning() == Learning.LABELS;
  }

  /** Returns the table that describes this layer in a recipe. */
  public Map<String, Object> table() {
    Map<String, Object> table = new LinkedHashMap<>();
    table.put("type", type.name());
    if (!isInput()) {
      table.put("inputs", inputs);
    }
    table.putAll(settings.asMap());
    return table;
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
