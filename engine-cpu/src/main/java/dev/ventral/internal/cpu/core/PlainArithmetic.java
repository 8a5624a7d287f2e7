package dev.ventral.internal.cpu.core;

/** The inner loops in plain Java, which run on any JVM. */
class PlainArithmetic implements Arithmetic {
  static final int WIDTH = 80;

  @Override
  public String name() {
    return "plain loops";
  }

  @Override
  public int lanes() {
    return 1;
  }

  @Override
  public int panelWidth() {
    return WIDTH;
  }

  @Override
  public int stripWidth() {
    return WIDTH;
  }

  @Override
  public void multiply(
      Rows left, int rows, int depth, Rows panel, int ahead, Rows out, boolean add) {
    float[] a = left.data();
    float[] b = panel.data();
    float[] c = out.data();
    for (int row = 0; row < rows; row++) {
      int aAt = left.start(row);
      for (int column = 0; column < WIDTH; column += 4) {
        float s0 = 0;
        float s1 = 0;
        float s2 = 0;
        float s3 = 0;
        for (int k = 0; k < depth; k++) {
          float x = a[aAt + k];
          int bAt = panel.start(k) + column;
          s0 += x * b[bAt];
          s1 += x * b[bAt + 1];
          s2 += x * b[bAt + 2];
          s3 += x * b[bAt + 3];
        }
        int cAt = out.start(row) + column;
        c[cAt] = add ? c[cAt] + s0 : s0;
        c[cAt + 1] = add ? c[cAt + 1] + s1 : s1;
        c[cAt + 2] = add ? c[cAt + 2] + s2 : s2;
        c[cAt + 3] = add ? c[cAt + 3] + s3 : s3;
      }
    }
  }

  @Override
  public void accumulate(
      int[] offsets,
      float[] weights,
      int from,
      int to,
      float[] source,
      int sourceAt,
      float[] out,
      int outAt) {
    for (int entry = from; entry < to; entry++) {
      addScaled(weights[entry], source, sourceAt + offsets[entry], out, outAt, WIDTH);
    }
  }

  @Override
  public void addScaled(float weight, float[] x, int xAt, float[] y, int yAt, int length) {
    for (int i = 0; i < length; i++) {
      y[yAt + i] += weight * x[xAt + i];
    }
  }

  @Override
  public void combine(float xWeight, Rows x, float yWeight, Rows y, Rows out, int length) {
    for (int i = 0; i < length; i++) {
      out.data()[out.at() + i] = xWeight * x.data()[x.at() + i] + yWeight * y.data()[y.at() + i];
    }
  }

  @Override
  public void addEarlierRows(Rows start, float[] weights, Rows strips, int row, int columns) {
    float[] x = strips.data();
    for (int strip = 0; strip < columns / WIDTH; strip++) {
      int first = strips.start(strip);
      System.arraycopy(start.data(), start.at() + strip * WIDTH, x, first + row * WIDTH, WIDTH);
      for (int i = 0; i < row; i++) {
        addScaled(weights[i], x, first + i * WIDTH, x, first + row * WIDTH, WIDTH);
      }
    }
  }

  @Override
  public int addScaledAndSearch(float weight, Rows strips, int row, Rows y, int columns) {
    for (int strip = 0; strip < columns / WIDTH; strip++) {
      int from = strips.start(strip) + row * WIDTH;
      addScaled(weight, strips.data(), from, y.data(), y.at() + strip * WIDTH, WIDTH);
    }
    int best = 0;
    float largest = 0;
    for (int i = 0; i < columns; i++) {
      if (Math.abs(y.data()[y.at() + i]) > largest) {
        largest = Math.abs(y.data()[y.at() + i]);
        best = i;
      }
    }
    return best;
  }

  @Override
  public void shiftAndScale(float[] x, int at, int length, float shift, float scale) {
    for (int i = at; i < at + length; i++) {
      x[i] = (x[i] + shift) * scale;
    }
  }

  @Override
  public void exp(float[] x, float[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = (float) Math.exp(x[i]);
    }
  }

  @Override
  public double sum(float[] x, int at, int length) {
    double sum = 0;
    for (int i = at; i < at + length; i++) {
      sum += x[i];
    }
    return sum;
  }

  @Override
  public double squares(float[] x, int at, int length) {
    double sum = 0;
    for (int i = at; i < at + length; i++) {
      sum += (double) x[i] * x[i];
    }
    return sum;
  }
}
