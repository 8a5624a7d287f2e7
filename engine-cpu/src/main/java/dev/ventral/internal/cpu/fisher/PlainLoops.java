package dev.ventral.internal.cpu.fisher;

/** The inner loops of mixtures in plain Java, which {@link VectorLoops} overrides. Thread-safe. */
class PlainLoops {
  /** Returns the largest value of a run. */
  float largest(float[] x, int at, int length) {
    float largest = Float.NEGATIVE_INFINITY;
    for (int i = at; i < at + length; i++) {
      largest = Math.max(largest, x[i]);
    }
    return largest;
  }

  /** Replaces each x of a run by {@code max(x + shift, floor)}. */
  void shiftAndFloor(float[] x, int at, int length, float shift, float floor) {
    for (int i = at; i < at + length; i++) {
      x[i] = Math.max(x[i] + shift, floor);
    }
  }

  /** Sets a run of y to sign(x) √|x| of a run of x, which may be the same. */
  void signedRoots(float[] x, int xAt, float[] y, int yAt, int length) {
    for (int i = 0; i < length; i++) {
      y[yAt + i] = Math.copySign((float) Math.sqrt(Math.abs(x[xAt + i])), x[xAt + i]);
    }
  }
}
