package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.engine.op.MixtureMoments;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** The points that a mixture learns from. They stay on the engine until their scope closes. */
final class Points {
  private final Scope scope;
  private final List<Tensor> pieces = new ArrayList<>();

  /** Makes the points of samples, given an {@link Embedding#projection}. */
  Points(Scope scope, Array projection, Iterator<? extends HostArray> samples) {
    this.scope = scope;
    try (Plan plan = scope.engine().prepare(Correlate.rowsWith(projection).exactly())) {
      while (samples.hasNext()) {
        try (Tensor piece = scope.upload(samples.next())) {
          pieces.add(scope.apply(plan, piece));
        }
      }
    }
  }

  /** Returns the points of a few samples. */
  static Array of(Engine engine, Array projection, Array samples) {
    try (Scope scope = engine.newScope()) {
      return scope.apply(Correlate.rowsWith(projection).exactly(), scope.upload(samples)).read(0);
    }
  }

  /** Returns what {@link MixtureMoments} gives. */
  Array moments(GaussianMixture mixture) {
    try (Tensor moments = scope.apply(new MixtureMoments(mixture), pieces.toArray(Tensor[]::new))) {
      return moments.read(0);
    }
  }
}
