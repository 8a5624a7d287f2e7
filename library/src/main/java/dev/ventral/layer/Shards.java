package dev.ventral.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;

/** The rows of a {@link Shardable} layer, spread over workers and numbered in order. */
public interface Shards extends AutoCloseable {
  /**
   * What a layer needs to know of some rows.
   *
   * @param sums arrays that add up over shards
   * @param byRow {@code [rows, columns]}, stacked over shards; it may have no rows
   */
  record Summary(List<Array> sums, Array byRow) {
    /** Returns the summary of these rows with others after them. */
    public Summary followedBy(Summary later) {
      List<Array> totals = new ArrayList<>();
      for (Array sum : sums) {
        float[] total = sum.data().clone();
        float[] term = later.sums.get(totals.size()).data();
        for (int i = 0; i < total.length; i++) {
          total[i] += term[i];
        }
        totals.add(Array.of(sum.shape(), total));
      }
      Array stacked =
          Array.zeros(
              Shape.of(byRow.shape().rows() + later.byRow.shape().rows(), byRow.shape().columns()));
      FloatBuffer.wrap(stacked.data()).put(byRow.data()).put(later.byRow.data());
      return new Summary(totals, stacked);
    }
  }

  /** Returns the number of rows. */
  int count();

  /** Returns the length of a row. */
  int length();

  /** Returns the sum of the squares of all values. */
  double energy();

  /** Brings chosen rows to the driver, in the order asked for. */
  Array rows(int[] indices);

  /** Has every worker run {@link Shardable#summarize}, and joins the answers in a fixed order. */
  Summary summarize(List<Array> state);

  /** Lets the workers forget their rows. */
  @Override
  void close();
}
