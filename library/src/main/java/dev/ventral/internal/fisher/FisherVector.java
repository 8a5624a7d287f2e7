package dev.ventral.internal.fisher;

import static dev.ventral.engine.op.Binary.ADD;
import static dev.ventral.engine.op.Binary.DIVIDE;
import static dev.ventral.engine.op.Binary.MULTIPLY;
import static dev.ventral.engine.op.Binary.SUBTRACT;

import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Unary;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.sparse.Workspace;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.Collections;
import java.util.List;

/**
 * How an image's points pull on each Gaussian: Σ q z for the means, then Σ q (z² − 1) for the
 * variances, where z = (x − μ) / σ and q is the Gaussian's share of x.
 *
 * <p>Each Gaussian's sums are square-rooted and normalised by themselves, so that a texture which
 * fills the image counts no more than a part that occurs once.
 */
record FisherVector(
    Embedding embedding, Plan projection, Mixture mixture, Plan logDensities, double length)
    implements Transform {
  /** The constant leaves a Gaussian that no point is near at zero. */
  private static final Gather EACH_GAUSSIAN =
      new Gather(Window.POINT, new Conditioning(false, Conditioning.Divisor.SOFT_NORM, 1e-6f));

  @Override
  public Parts apply(Scope scope, List<Parts> inputs) {
    Moments moments =
        inputs.get(0).tensors().stream()
            .map(maps -> moments(scope, maps))
            .reduce((sum, more) -> sum.plus(scope, more))
            .orElseThrow();
    try (Workspace work = new Workspace(scope)) {
      Tensor counts = work.hold(moments.counts());
      Tensor sums = work.hold(moments.sums());
      Tensor squares = work.hold(moments.squares());
      Tensor means = work.upload(Collections.nCopies(counts.items(), mixture.means()));
      Tensor variances = work.upload(Collections.nCopies(counts.items(), mixture.variances()));

      Tensor shifts = work.apply(SUBTRACT, sums, work.apply(MULTIPLY, counts, means));
      // Σ q (x − μ)² = Σ q x² − μ (Σ q x + Σ q (x − μ))
      Tensor scatter =
          work.apply(SUBTRACT, squares, work.apply(MULTIPLY, means, work.apply(ADD, sums, shifts)));
      Tensor onMeans = work.apply(DIVIDE, shifts, work.apply(Unary.SQRT, variances));
      Tensor onVariances = work.apply(SUBTRACT, work.apply(DIVIDE, scatter, variances), counts);

      Tensor halves = work.apply(new Flatten(), unit(work, onMeans), unit(work, onVariances));
      return Parts.of(scope.apply(MULTIPLY.with(length / Math.sqrt(2)), halves));
    }
  }

  private Moments moments(Scope scope, Tensor maps) {
    try (Workspace work = new Workspace(scope)) {
      return Moments.of(scope, logDensities, embedding.points(work, projection, maps));
    }
  }

  private static Tensor unit(Workspace work, Tensor pulls) {
    Tensor evened = work.apply(EACH_GAUSSIAN, Embedding.roots(work, pulls));
    return work.apply(new Normalize(), work.apply(new Flatten(), evened));
  }
}
