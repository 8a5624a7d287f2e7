package dev.ventral.internal.image;

import com.drew.lang.ByteArrayReader;
import com.drew.metadata.Metadata;
import com.drew.metadata.exif.ExifDirectoryBase;
import com.drew.metadata.exif.ExifIFD0Directory;
import com.drew.metadata.exif.ExifReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Reads the orientation from the EXIF block of a JPEG, PNG or WebP file. */
final class Exif {
  private static final ByteBuffer PREAMBLE =
      ByteBuffer.wrap("Exif\0\0".getBytes(StandardCharsets.US_ASCII));
  private static final int MAX_BYTES = 1 << 20;

  private Exif() {}

  static boolean hasPreamble(ByteBuffer block) {
    return block.limit() >= PREAMBLE.limit() && block.slice(0, PREAMBLE.limit()).equals(PREAMBLE);
  }

  /** Damaged metadata does not spoil a picture, so it counts as none. */
  static Orientation orientation(ByteBuffer block) {
    int start = hasPreamble(block) ? PREAMBLE.limit() : 0;
    byte[] bytes = new byte[Math.min(MAX_BYTES, block.limit() - start)];
    block.get(start, bytes);
    Metadata metadata = new Metadata();
    try {
      new ExifReader().extract(new ByteArrayReader(bytes), metadata);
    } catch (RuntimeException e) {
      System.getLogger(Exif.class.getName()).log(System.Logger.Level.DEBUG, "damaged EXIF", e);
    }
    ExifIFD0Directory main = metadata.getFirstDirectoryOfType(ExifIFD0Directory.class);
    Integer value = main == null ? null : main.getInteger(ExifDirectoryBase.TAG_ORIENTATION);
    return value == null ? Orientation.UPRIGHT : Orientation.ofExif(value);
  }
}
