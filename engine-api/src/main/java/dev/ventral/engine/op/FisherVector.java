package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import java.util.List;

/**
 * How all the descriptors of some maps pull on each Gaussian of a mixture (Perronnin, Sánchez and
 * Mensink 2010).
 *
 * <p>Takes one or more maps {@code [h, w, channels]} and gives {@code [1, 2 × components ×
 * (dimensions + 2)]}. With no descriptor at all, that is zeros.
 *
 * <ol>
 *   <li>A descriptor d becomes a point x: the inner products of sign(d) √|d| with the axes, and
 *       then the {@link #place} of its row and of its column.
 *   <li>With q a Gaussian's share of x, and z = (x − μ) / σ, the first half of the vector holds Σ q
 *       z for each Gaussian in turn, and the second half Σ q (z² − 1).
 *   <li>Each sum s becomes sign(s) √|s|.
 *   <li>In each half, a Gaussian's values v are divided by √(‖v‖² + {@link #SOFTENING}), so that a
 *       texture which fills the image counts no more than a part that occurs once.
 *   <li>Each half is scaled to a norm of {@code length} / √2.
 * </ol>
 *
 * <p>Shares come from differences of large terms, so engines compute them in float32 at any {@link
 * dev.ventral.engine.Precision}.
 *
 * @param axes {@code [dimensions, channels]}
 * @param span the extent of a map along each of the two coordinates of a place
 * @param mixture over points of length {@code dimensions + 2}
 */
public record FisherVector(Array axes, double span, GaussianMixture mixture, double length)
    implements Op {
  /** Leaves a Gaussian that no point is near at zero. */
  public static final float SOFTENING = 1e-6f;

  /** Checks that the axes suit the mixture. */
  public FisherVector {
    Checks.matrix("axes", axes);
    Checks.require(
        axes.shape().rows() + 2 == mixture.length(),
        () ->
            "%d axes and a place do not make points of length %d"
                .formatted(axes.shape().rows(), mixture.length()));
  }

  /** Returns where the centre of a row, or column, lies in a map that spans −½ to ½. */
  public static double place(int index, int extent) {
    return (index + 0.5) / extent - 0.5;
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Checks.require(!inputs.isEmpty(), () -> "FisherVector takes at least one input");
    inputs.forEach(
        input -> Checks.windowsLike("axes", axes, Window.POINT, Checks.map("FisherVector", input)));
    return List.of(Shape.of(1, 2 * mixture.components() * mixture.length()));
  }
}
