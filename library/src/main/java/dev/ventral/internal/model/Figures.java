package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Learning;
import java.util.List;
import java.util.Map;

/** Asks a layer for its figures. */
public final class Figures {
  private Figures() {}

  /** Searches images for the patches that most excite a layer's first channels. */
  public interface PatchSearch {
    List<List<Array>> find(int channels, int perChannel);
  }

  /** Returns the figures of a layer; none if it is not {@link Drawable} or has yet to learn. */
  public static List<Figure> of(
      Graph graph, String layer, Map<String, Array> learned, PatchSearch search) {
    Node node = graph.node(layer);
    if (!(node.layer() instanceof Drawable drawable)
        || (learned.isEmpty() && node.layer().learning() != Learning.NOTHING)) {
      return List.of();
    }
    return drawable.figures(
        new Drawable.Context() {
          @Override
          public Map<String, Array> learned() {
            return learned;
          }

          @Override
          public Figure.Style inputStyle() {
            return styleOf(graph.node(node.inputs().get(0)));
          }

          @Override
          public List<List<Array>> strongestPatches(int channels, int perChannel) {
            return perChannel > 0 && ReceptiveField.of(graph, layer, 0).isPresent()
                ? search.find(channels, perChannel)
                : List.of();
          }
        });
  }

  static Figure.Style styleOf(Node node) {
    return node.isInput()
        ? Figure.Style.PIXELS
        : node.as(Drawable.class).map(Drawable::outputStyle).orElse(Figure.Style.VALUES);
  }
}
