package dev.ventral.internal.graph;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;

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
    return (learned, planner) ->
        (scope, inputs) ->
            Parts.numbered(
                "part", inputs.stream().flatMap(input -> input.tensors().stream()).toList());
  }
}
