package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Transform;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The layer type {@code concat}: all the parts of all its inputs, in order and uncopied. */
final class ConcatType implements LayerType {
  @Override
  public String name() {
    return "concat";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of();
  }

  @Override
  public boolean takesSeveralInputs() {
    return true;
  }

  @Override
  public Layer create(Settings settings) {
    return new Concatenation();
  }

  private record Concatenation() implements Layer, Explainable {
    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      return (scope, inputs) ->
          Parts.numbered(
              "part", inputs.stream().flatMap(input -> input.tensors().stream()).toList());
    }

    @Override
    public List<Array> explain(Activations activations, List<Array> evidence) {
      return evidence;
    }
  }
}
