package dev.ventral.internal.sparse;

import dev.ventral.engine.Array;
import dev.ventral.engine.op.CodeStatistics;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;

/** All that one iteration needs to know of some coded samples. */
public final class Statistics {
  private final List<Array> sums;
  private final float[] errors;

  /** Takes the outputs of {@link CodeStatistics}, and each sample's squared error. */
  public Statistics(List<Array> sums, float[] errors) {
    this.sums = sums;
    this.errors = errors;
  }

  /** Returns XᵀX, XᵀY and the users of each atom. */
  public List<Array> sums() {
    return sums;
  }

  /** Returns each sample's squared error. */
  public float[] errors() {
    return errors;
  }

  /** Returns the statistics of these samples with others after them. */
  public Statistics followedBy(Statistics later) {
    List<Array> totals = new ArrayList<>();
    for (Array sum : sums) {
      float[] total = sum.data().clone();
      float[] term = later.sums.get(totals.size()).data();
      for (int i = 0; i < total.length; i++) {
        total[i] += term[i];
      }
      totals.add(Array.of(sum.shape(), total));
    }
    return new Statistics(
        totals,
        FloatBuffer.allocate(errors.length + later.errors.length)
            .put(errors)
            .put(later.errors)
            .array());
  }
}
