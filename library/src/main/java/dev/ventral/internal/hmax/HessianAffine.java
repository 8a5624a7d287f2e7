package dev.ventral.internal.hmax;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/**
 * Finds affine-covariant regions (Mikolajczyk and Schmid 2004, as refined by Perd'och, Chum and
 * Matas 2009): extrema of the Hessian's determinant over space and scale, each with its {@link
 * AffineShape}.
 */
final class HessianAffine {
  private static final double FIRST_SCALE = 1.6;
  private static final double CAMERA_BLUR = 0.5;
  private static final int LEVELS = 3;
  private static final int BORDER = 5;
  private static final double THRESHOLD = Math.pow(16.0 / 3 / 255, 2);

  /** The squared trace over the determinant, at a curvature ratio of 10. */
  private static final double RIDGE = 11 * 11 / 10.0;

  private static final int MOVES = 5;

  private final List<Plane> blurs = new ArrayList<>();
  private final List<Plane> responses = new ArrayList<>();
  private final BitSet taken = new BitSet();
  private final int pixelSize;

  /** Builds one octave from an image that is already at the first scale. */
  private HessianAffine(Plane base, int pixelSize) {
    this.pixelSize = pixelSize;
    for (int level = 0; level < LEVELS + 2; level++) {
      blurs.add(
          level == 0
              ? base
              : blurs.get(level - 1).blurred(step(scaleOf(level - 1), scaleOf(level))));
      responses.add(blurs.get(level).hessianResponse(scaleOf(level)));
    }
  }

  static List<Region> detect(Plane image) {
    List<Region> regions = new ArrayList<>();
    Plane base = image.blurred(step(CAMERA_BLUR, FIRST_SCALE));
    for (int pixelSize = 1;
        Math.min(base.height(), base.width()) > 2 * BORDER + 2;
        pixelSize *= 2) {
      HessianAffine octave = new HessianAffine(base, pixelSize);
      for (int level = 1; level <= LEVELS; level++) {
        for (int y = BORDER; y < base.height() - BORDER; y++) {
          for (int x = BORDER; x < base.width() - BORDER; x++) {
            if (octave.isExtremum(level, x, y)) {
              octave.refine(level, x, y).ifPresent(regions::add);
            }
          }
        }
      }
      base = octave.blurs.get(LEVELS).halved();
    }
    return regions;
  }

  private boolean isExtremum(int level, int x, int y) {
    float value = responses.get(level).at(x, y);
    // Interpolation can lift a value that is a little short over the threshold.
    if (Math.abs(value) <= 0.8 * THRESHOLD) {
      return false;
    }
    for (int near = 0; near < 27; near++) {
      float other = responses.get(level + near / 9 - 1).at(x + near % 3 - 1, y + near / 3 % 3 - 1);
      if (value > 0 ? other > value : other < value) {
        return false;
      }
    }
    return true;
  }

  /**
   * Follows quadratic fits to the peak, and drops one that is weak, ridge-like or already found.
   */
  private Optional<Region> refine(int level, int startX, int startY) {
    Plane response = responses.get(level);
    if (isRidge(response, startX, startY)) {
      return Optional.empty();
    }
    int x = startX;
    int y = startY;
    Peak peak = fit(level, x, y);
    for (int move = 1; move < MOVES && (nudge(peak.x) != 0 || nudge(peak.y) != 0); move++) {
      x += nudge(peak.x);
      y += nudge(peak.y);
      if (Math.min(x, y) < BORDER
          || x >= response.width() - BORDER
          || y >= response.height() - BORDER) {
        return Optional.empty();
      }
      peak = fit(level, x, y);
    }
    boolean near =
        Math.max(Math.abs(peak.level), Math.max(Math.abs(peak.x), Math.abs(peak.y))) <= 1.5;
    if (!near || Math.abs(peak.value) < THRESHOLD || taken.get(y * response.width() + x)) {
      return Optional.empty();
    }
    taken.set(y * response.width() + x);
    double centreX = x + peak.x;
    double centreY = y + peak.y;
    double scale = scaleOf(level + peak.level);
    return AffineShape.at(blurs.get(level - 1), centreX, centreY, scale / FIRST_SCALE)
        .map(
            shape ->
                new Region(pixelSize * centreX, pixelSize * centreY, pixelSize * scale, shape));
  }

  private static boolean isRidge(Plane response, int x, int y) {
    double trace = response.dxx(x, y) + response.dyy(x, y);
    double determinant = response.dxx(x, y) * response.dyy(x, y) - Math.pow(response.dxy(x, y), 2);
    return trace * trace >= RIDGE * determinant;
  }

  /**
   * Takes a Newton step in (x, y, level) by the adjugate. A flat response gives NaN or infinity.
   */
  private Peak fit(int level, int x, int y) {
    Plane below = responses.get(level - 1);
    Plane here = responses.get(level);
    Plane above = responses.get(level + 1);
    double gx = here.dx(x, y);
    double gy = here.dy(x, y);
    double gs = (above.at(x, y) - below.at(x, y)) / 2;
    double xx = here.dxx(x, y);
    double yy = here.dyy(x, y);
    double xy = here.dxy(x, y);
    double ss = above.at(x, y) - 2 * here.at(x, y) + below.at(x, y);
    double xs = (above.dx(x, y) - below.dx(x, y)) / 2;
    double ys = (above.dy(x, y) - below.dy(x, y)) / 2;
    double cxx = yy * ss - ys * ys;
    double cxy = xs * ys - xy * ss;
    double cxs = xy * ys - xs * yy;
    double cys = xy * xs - xx * ys;
    double determinant = xx * cxx + xy * cxy + xs * cxs;
    double dx = -(cxx * gx + cxy * gy + cxs * gs) / determinant;
    double dy = -(cxy * gx + (xx * ss - xs * xs) * gy + cys * gs) / determinant;
    double ds = -(cxs * gx + cys * gy + (xx * yy - xy * xy) * gs) / determinant;
    return new Peak(dx, dy, ds, here.at(x, y) + (gx * dx + gy * dy + gs * ds) / 2);
  }

  private static int nudge(double offset) {
    return Math.abs(offset) > 0.6 ? (int) Math.signum(offset) : 0;
  }

  private static double scaleOf(double level) {
    return FIRST_SCALE * Math.pow(2, level / LEVELS);
  }

  /** Returns the blur that takes an image from one scale to another. */
  private static double step(double from, double to) {
    return Math.sqrt(to * to - from * from);
  }

  /** A fitted peak's offset from a sample, and its response. */
  private record Peak(double x, double y, double level, double value) {}
}
