package dev.ventral.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.fusion.Fuser;
import dev.ventral.internal.fusion.TemplatePair;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.job.Job;
import dev.ventral.layer.Rows;
import java.util.Collections;
import java.util.List;

/**
 * Feature fusion by parameterized metric learning (Li, Wang and Liu 2013). Immutable.
 *
 * <p>Two features are standardised, and each passes through a Gaussian template of its own, chosen
 * to raise their regularised canonical correlation. The results are standardised and joined. No
 * labels are used. The templates suit distances, so negate a feature in which larger means more
 * alike.
 *
 * <p>A feature is a matrix with one row for each sample. Constant or dependent columns, and more
 * columns than rows, are allowed. The templates are fitted to at most 2,000 rows, evenly spaced.
 */
public final class Fusion {
  private final Fuser fuser;

  private Fusion(Fuser fuser) {
    this.fuser = fuser;
  }

  /**
   * Fits the fusion of the first two features, then of that result with the third, and so on.
   *
   * @throws IllegalArgumentException unless there are two or more finite features, with the same
   *     two or more rows
   */
  public static Fusion incremental(List<Array> features) {
    return new Fusion(
        Fuser.incremental(
            Job.defaults(),
            HostRows.sideBySide(features),
            Collections.nCopies(features.size(), 1)));
  }

  /**
   * Fits one fusion: of the first {@code firstGroup} features, side by side, with the rest.
   *
   * @throws IllegalArgumentException as {@link #incremental} does, or if a group would be empty
   */
  public static Fusion grouped(List<Array> features, int firstGroup) {
    return new Fusion(
        Fuser.grouped(
            Job.defaults(),
            HostRows.sideBySide(features),
            Collections.nCopies(features.size(), 1),
            firstGroup));
  }

  /**
   * Returns the fused features of any rows, side by side. The arguments are left unchanged.
   *
   * @throws IllegalArgumentException if the features are not as long as those that were fitted
   */
  public Array apply(List<Array> features) {
    Rows rows = HostRows.sideBySide(features);
    if (!rows.partLengths().equals(fuser.lengths())) {
      throw new IllegalArgumentException(
          "the fusion was fitted to features of lengths %s, not %s"
              .formatted(fuser.lengths(), rows.partLengths()));
    }
    int length = rows.length();
    Array fused = Array.zeros(Shape.of(rows.count(), length));
    for (int row = 0; row < rows.count(); row++) {
      System.arraycopy(fuser.apply(HostRows.row(rows, row)), 0, fused.data(), row * length, length);
    }
    return fused;
  }

  /** Returns the canonical correlation, from 0 to 1, that each fusion of two features reached. */
  public List<Double> correlations() {
    return fuser.templates().stream().map(TemplatePair::correlation).toList();
  }
}
