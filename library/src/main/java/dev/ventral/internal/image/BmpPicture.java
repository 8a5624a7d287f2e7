package dev.ventral.internal.image;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A BMP file. */
final class BmpPicture extends ReaderPicture {
  private static final int HEADER_LENGTH = 14;
  private static final int BIT_DEPTH = 28;
  private static final int COMPRESSION = 30;

  /** The oldest header is this long, and has neither field in that place. */
  private static final int CORE_HEADER = 12;

  private final ByteBuffer file;

  BmpPicture(ByteBuffer file) throws IOException {
    super(jdkReader("bmp"), 0, Orientation.UPRIGHT, start(file), file.slice(6, file.limit() - 6));
    this.file = file.duplicate().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The JDK's reader believes the header's file size, which some writers leave wrong or zero. */
  private static ByteBuffer start(ByteBuffer file) {
    return ByteBuffer.allocate(6)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(file.slice(0, 2))
        .putInt(file.limit());
  }

  @Override
  public void requireWhole() throws EOFException {
    boolean plain = file.getInt(HEADER_LENGTH) > CORE_HEADER && file.getInt(COMPRESSION) == 0;
    if (plain && (long) width() * height() * file.getChar(BIT_DEPTH) / Byte.SIZE > file.limit()) {
      throw new EOFException();
    }
  }
}
