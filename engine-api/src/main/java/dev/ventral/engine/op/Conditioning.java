package dev.ventral.engine.op;

/**
 * What is done to a window's vector before it is used: first centring, then division.
 *
 * @param centred whether the mean of the whole vector, padding included, is subtracted
 * @param divisor what the vector is then divided by
 * @param constant the divisor's c, which is positive
 */
public record Conditioning(boolean centred, Divisor divisor, float constant) {
  /** Leaves vectors as they are. */
  public static final Conditioning NONE = new Conditioning(false, Divisor.CONSTANT, 1);

  /** Subtracts each vector's mean. */
  public static final Conditioning CENTRED = new Conditioning(true, Divisor.CONSTANT, 1);

  /** What a vector F is divided by. */
  public enum Divisor {
    /** The constant c. */
    CONSTANT,
    /** max(‖F‖, c). */
    FLOORED_NORM,
    /** √(‖F‖² + c). */
    SOFT_NORM
  }

  /** Checks that the divisor can never be zero. */
  public Conditioning {
    if (!(constant > 0 && Float.isFinite(constant))) {
      throw new IllegalArgumentException("a divisor's constant must be positive, not " + constant);
    }
  }

  /** Divides by max(‖F‖, floor), which gives unit length to all but faint vectors. */
  public Conditioning withFlooredNorm(float floor) {
    return new Conditioning(centred, Divisor.FLOORED_NORM, floor);
  }

  /** Divides by √(‖F‖² + softening). */
  public Conditioning withSoftNorm(float softening) {
    return new Conditioning(centred, Divisor.SOFT_NORM, softening);
  }

  /** Returns the divisor of a vector that, once centred, has this squared norm. */
  public double divisorFor(double squaredNorm) {
    return switch (divisor) {
      case CONSTANT -> constant;
      case FLOORED_NORM -> Math.max(Math.sqrt(squaredNorm), constant);
      case SOFT_NORM -> Math.sqrt(squaredNorm + constant);
    };
  }
}
