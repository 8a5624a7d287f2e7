package dev.ventral.internal.hmax;

import dev.ventral.engine.Shape;

/**
 * An elliptical region: the unit circle mapped by 3√3 · scale · shape around a centre, which is
 * measured from the centre of the top left pixel.
 */
record Region(double x, double y, double scale, Linear shape) {
  static Region centreOf(Shape image) {
    return new Region((image.extent(1) - 1) / 2.0, (image.extent(0) - 1) / 2.0, 1, Linear.IDENTITY);
  }

  /** The map (x, y) ↦ (xx · x + xy · y, yx · x + yy · y). */
  record Linear(double xx, double xy, double yx, double yy) {
    static final Linear IDENTITY = new Linear(1, 0, 0, 1);

    Linear times(Linear other) {
      return new Linear(
          xx * other.xx + xy * other.yx, xx * other.xy + xy * other.yy,
          yx * other.xx + yy * other.yx, yx * other.xy + yy * other.yy);
    }

    double determinant() {
      return xx * yy - xy * yx;
    }

    /** Returns the long axis of the unit circle's image over its short one. */
    double axisRatio() {
      double half = (xx * xx + xy * xy + yx * yx + yy * yy) / (2 * Math.abs(determinant()));
      return half + Math.sqrt(Math.max(half * half - 1, 0));
    }
  }
}
