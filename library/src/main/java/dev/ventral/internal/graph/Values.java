package dev.ventral.internal.graph;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.nio.FloatBuffer;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;

/** One image's outputs on the host: for each of some layers, its parts in order. */
public record Values(Map<String, Map<String, Array>> byLayer) {
  /** Returns one layer's parts. */
  public Map<String, Array> parts(String layer) {
    return Objects.requireNonNull(byLayer.get(layer), layer);
  }

  /** Returns one layer's parts joined into a row {@code [1, length]}. */
  public Array row(String layer) {
    Collection<Array> parts = parts(layer).values();
    FloatBuffer row =
        FloatBuffer.allocate(
            Math.toIntExact(parts.stream().mapToLong(part -> part.shape().size()).sum()));
    parts.forEach(part -> row.put(part.data()));
    return Array.of(Shape.of(1, row.capacity()), row.array());
  }
}
