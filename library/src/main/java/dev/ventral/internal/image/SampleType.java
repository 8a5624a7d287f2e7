package dev.ventral.internal.image;

/**
 * How an image stores its numbers.
 *
 * @param name such as {@code uint16}; a model keeps a range under each name
 * @param nominal the whole range of an integer type, and 0 to 1 for floats
 */
public record SampleType(String name, ValueRange nominal) {
  /** Samples of at most 8 bits, palettes, inks, and values that a caller has already scaled. */
  public static final SampleType EIGHT_BIT = new SampleType("uint8", new ValueRange(0, 255));

  static final SampleType FLOAT = new SampleType("float", new ValueRange(0, 1));

  static SampleType unsigned(int bits) {
    return bits <= Byte.SIZE
        ? EIGHT_BIT
        : new SampleType("uint" + bits, new ValueRange(0, Math.scalb(1.0, bits) - 1));
  }

  static SampleType signed(int bits) {
    double half = Math.scalb(1.0, bits - 1);
    return bits <= Byte.SIZE
        ? EIGHT_BIT
        : new SampleType("int" + bits, new ValueRange(-half, half - 1));
  }

  /** Returns whether the type has more than 8 bits, so that data may fill only part of it. */
  public boolean isWide() {
    return !equals(EIGHT_BIT);
  }
}
