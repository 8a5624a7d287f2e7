package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.layer.Parts;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** One image's outputs on the host: for each of some layers, its parts in order. */
public record LayerOutputs(Map<String, Map<String, Array>> byLayer) {
  /** Downloads some layers' outputs with one wait, and returns them image by image. */
  static List<LayerOutputs> read(Scope scope, List<String> layers, List<Parts> outputs) {
    List<List<Array>> byPart =
        scope.read(outputs.stream().flatMap(parts -> parts.tensors().stream()).toList());
    List<LayerOutputs> images = new ArrayList<>();
    for (int item = 0; item < byPart.get(0).size(); item++) {
      Iterator<List<Array>> nextPart = byPart.iterator();
      Map<String, Map<String, Array>> byLayer = new HashMap<>();
      for (int layer = 0; layer < layers.size(); layer++) {
        Map<String, Array> parts = new LinkedHashMap<>();
        for (String part : outputs.get(layer).byName().keySet()) {
          parts.put(part, nextPart.next().get(item));
        }
        byLayer.put(layers.get(layer), parts);
      }
      images.add(new LayerOutputs(byLayer));
    }
    return images;
  }

  boolean has(List<String> layers) {
    return byLayer.keySet().containsAll(layers);
  }

  /** Returns the memory that the arrays take. */
  long bytes() {
    return byLayer.values().stream()
        .flatMap(parts -> parts.values().stream())
        .mapToLong(Array::bytes)
        .sum();
  }

  /** Returns one layer's parts. */
  public Map<String, Array> parts(String layer) {
    return Objects.requireNonNull(byLayer.get(layer), layer);
  }

  /** Returns one layer's parts joined into a row {@code [1, length]}. */
  public Array row(String layer) {
    return row(List.of(layer));
  }

  /** Returns the parts of several layers joined into a row, in order. */
  public Array row(List<String> layers) {
    List<Array> parts = layers.stream().flatMap(layer -> parts(layer).values().stream()).toList();
    FloatBuffer row =
        FloatBuffer.allocate(
            Math.toIntExact(parts.stream().mapToLong(part -> part.shape().size()).sum()));
    parts.forEach(part -> row.put(part.data()));
    return Array.of(Shape.of(1, row.capacity()), row.array());
  }
}
