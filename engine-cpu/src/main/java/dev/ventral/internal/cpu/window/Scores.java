package dev.ventral.internal.cpu.window;

import dev.ventral.internal.cpu.core.Rows;

/** The inner products of some windows with every filter, before the windows' division. */
public final class Scores {
  private final Rows rows;
  private final int[] windows;
  private final int[] starts;
  private final double[] energies;
  private int count;

  Scores(Rows rows, int capacity) {
    this.rows = rows;
    windows = new int[capacity];
    starts = new int[capacity];
    energies = new double[capacity];
  }

  /** Lists a window, whose products are or will be in the given row. */
  void add(int window, int row, double energy) {
    windows[count] = window;
    starts[count] = rows.start(row);
    energies[count++] = energy;
  }

  /** Returns the number of windows listed. */
  public int count() {
    return count;
  }

  /** Returns the array of products. Each window's are padded with zeros to whole panels. */
  public float[] data() {
    return rows.data();
  }

  /** Returns where the products of the i-th listed window start. */
  public int start(int i) {
    return starts[i];
  }

  /** Returns the i-th listed window's number in the grid. */
  public int window(int i) {
    return windows[i];
  }

  /** Returns the i-th listed window's squared norm, after centring and before division. */
  public double energy(int i) {
    return energies[i];
  }
}
