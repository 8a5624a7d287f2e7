package dev.ventral.internal.image;

import java.nio.ByteBuffer;

/**
 * How a file writes one number.
 *
 * @param bytes 1, 2, 4 or 8
 */
record SampleCoding(Kind kind, int bytes) {
  enum Kind {
    UNSIGNED,
    SIGNED,
    FLOAT
  }

  SampleType type() {
    return switch (kind) {
      case UNSIGNED -> SampleType.unsigned(bytes * Byte.SIZE);
      case SIGNED -> SampleType.signed(bytes * Byte.SIZE);
      case FLOAT -> SampleType.FLOAT;
    };
  }

  /** Returns the number at a place. A signed byte is moved into 0 to 255, as all bytes are. */
  double read(ByteBuffer buffer, int at) {
    if (kind == Kind.FLOAT) {
      return switch (bytes) {
        case Short.BYTES -> half(buffer.getShort(at));
        case Float.BYTES -> buffer.getFloat(at);
        default -> buffer.getDouble(at);
      };
    }
    boolean signed = kind == Kind.SIGNED;
    return switch (bytes) {
      case Byte.BYTES -> signed ? buffer.get(at) + 128 : buffer.get(at) & 0xff;
      case Short.BYTES -> signed ? buffer.getShort(at) : buffer.getChar(at);
      case Integer.BYTES -> signed ? buffer.getInt(at) : buffer.getInt(at) & 0xffff_ffffL;
      default -> (double) buffer.getLong(at) + (signed || buffer.getLong(at) >= 0 ? 0 : 0x1p64);
    };
  }

  /** Widens a 16-bit float by moving its fields into a 32-bit one, and correcting the bias. */
  private static float half(short bits) {
    int fields = (bits & 0x7fff) << 13;
    boolean finite = (bits & 0x7c00) != 0x7c00;
    float size = Float.intBitsToFloat(finite ? fields : fields | 0x7f80_0000) * 0x1p112f;
    return bits < 0 ? -size : size;
  }
}
