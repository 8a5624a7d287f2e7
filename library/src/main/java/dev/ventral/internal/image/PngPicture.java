package dev.ventral.internal.image;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;

/** A PNG file. The JDK's reader neither checks its checksums nor looks for an orientation. */
final class PngPicture extends ReaderPicture {
  private static final int SIGNATURE_BYTES = 8;
  private static final int BIT_DEPTH = 24;
  private static final int COLOUR_TYPE = 25;

  /** Deflate shrinks nothing more than this. */
  private static final int BEST_COMPRESSION = 1032;

  private final List<ByteBuffer> critical;
  private final int depth;
  private final int transparentGray;

  private PngPicture(
      List<ByteBuffer> critical, Orientation orientation, int transparentGray, ByteBuffer file)
      throws IOException {
    super(jdkReader("png"), 0, orientation, file);
    this.critical = critical;
    this.transparentGray = transparentGray;
    depth = file.get(BIT_DEPTH);
  }

  static Picture open(ByteBuffer file) throws IOException {
    List<ByteBuffer> critical = new ArrayList<>();
    Orientation orientation = Orientation.UPRIGHT;
    int transparentGray = -1;
    long at = SIGNATURE_BYTES;
    while (at + 12 <= file.limit()) {
      long length = Integer.toUnsignedLong(file.getInt((int) at));
      if (at + 12 + length > file.limit()) {
        break; // The reader reports this if pixels are missing, once the size has been judged.
      }
      String type = StandardCharsets.ISO_8859_1.decode(part(file, at + 4, 4)).toString();
      ByteBuffer body = part(file, at + 8, length);
      switch (type) {
        case "IHDR", "PLTE", "IDAT" -> critical.add(part(file, at + 4, length + 8));
        case "eXIf" -> orientation = Exif.orientation(body);
        case "tRNS" -> transparentGray = file.get(COLOUR_TYPE) == 0 ? body.getChar(0) : -1;
        default -> {}
      }
      at = type.equals("IEND") ? file.limit() : at + 12 + length;
    }
    return new PngPicture(critical, orientation, transparentGray, file);
  }

  /** Reads the depth from the first bytes of a file. */
  static boolean isWide(byte[] start) {
    return start.length > BIT_DEPTH && start[BIT_DEPTH] > Byte.SIZE;
  }

  @Override
  public boolean isWide() {
    return depth > Byte.SIZE;
  }

  @Override
  public void requireWhole() throws IOException {
    for (ByteBuffer chunk : critical) {
      CRC32 checksum = new CRC32();
      checksum.update(chunk.slice(0, chunk.limit() - Integer.BYTES));
      if ((int) checksum.getValue() != chunk.getInt(chunk.limit() - Integer.BYTES)) {
        throw new IOException("a checksum is wrong");
      }
    }
    if ((long) width() * height() * depth / Byte.SIZE > stream.length() * BEST_COMPRESSION) {
      throw new EOFException();
    }
  }

  @Override
  public Planes decode() throws IOException {
    Planes planes = super.decode();
    if (transparentGray <= 0 || depth >= Byte.SIZE) {
      return planes;
    }
    Pixels pixels = planes.pixels();
    // The JDK widens such samples to 8 bits before it compares them with the transparent level.
    float transparent = transparentGray / (float) ((1 << depth) - 1);
    return Planes.of(
        new Pixels(
            width(),
            height(),
            pixels.channels(),
            (x, y, count, out) -> {
              pixels.rows().read(x, y, count, out);
              for (int i = 0; i < count * pixels.channels(); i++) {
                out[i] = out[i] == transparent ? 1 : out[i];
              }
            }));
  }
}
