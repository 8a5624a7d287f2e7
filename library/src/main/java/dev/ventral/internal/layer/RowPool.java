package dev.ventral.internal.layer;

import dev.ventral.layer.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Rows from which several training sets are chosen, and whose Gram matrix is summed once for all.
 */
public final class RowPool {
  /** The Gram matrix of this many rows takes 256 MiB. */
  private static final int MOST_ROWS = 8192;

  private final Rows all;
  private float @Nullable [][] gram;

  /** Takes the rows. Nothing is summed until a selection asks. */
  public RowPool(Rows all) {
    this.all = all;
  }

  /** Returns whether a pool's Gram matrix is small enough, and less work than those of its sets. */
  public static boolean pays(int rows, List<int[]> sets) {
    return rows <= MOST_ROWS
        && sets.stream().mapToLong(set -> (long) set.length * set.length).sum()
            > (long) rows * rows;
  }

  /** Returns some of the rows, in the order given. */
  public Rows select(int[] places) {
    return new Selection(places);
  }

  /** Some rows of the pool. */
  public final class Selection implements Rows {
    private final int[] places;

    private Selection(int[] places) {
      this.places = places;
    }

    /** Returns a new Gram matrix of these rows. The first to ask has the whole pool's summed. */
    public float[][] gram(Function<Rows, float[][]> sum) {
      if (gram == null) {
        gram = sum.apply(all);
      }
      float[][] whole = gram;
      return Arrays.stream(places).mapToObj(row -> pick(whole[row])).toArray(float[][]::new);
    }

    @Override
    public int count() {
      return places.length;
    }

    @Override
    public List<Integer> partLengths() {
      return all.partLengths();
    }

    @Override
    public void read(int row, int column, int length, float[] into, int offset) {
      all.read(places[row], column, length, into, offset);
    }

    private float[] pick(float[] row) {
      float[] picked = new float[places.length];
      for (int i = 0; i < picked.length; i++) {
        picked[i] = row[places[i]];
      }
      return picked;
    }
  }
}
