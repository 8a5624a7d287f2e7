package dev.ventral.layer;

import dev.ventral.engine.Array;
import java.util.List;
import java.util.Map;

/** A layer that can show what it has learned, or the filters that it applies. */
public interface Drawable {
  /** Returns the layer's figures, in the order in which a report shows them. */
  default List<Figure> figures(Context context) {
    return List.of();
  }

  /** Says how a piece of the layer's output is best drawn. */
  default Figure.Style outputStyle() {
    return Figure.Style.VALUES;
  }

  /** What a layer may use to draw itself. */
  interface Context {
    /** Returns what {@link Layer#learn} returned. */
    Map<String, Array> learned();

    /** Says how a piece of the layer's first input is best drawn. */
    Figure.Style inputStyle();

    /**
     * Searches the report's images for the patches that most excite each of the first channels of
     * the layer's output. There are none if the report has no images, or the layer no receptive
     * field.
     *
     * @return for each channel up to {@code perChannel} patches of pixels, strongest first
     */
    List<List<Array>> strongestPatches(int channels, int perChannel);
  }
}
