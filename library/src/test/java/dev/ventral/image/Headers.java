package dev.ventral.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/** Builds files that no ImageIO writer would. */
final class Headers {
  private Headers() {}

  static byte[] png(int width, int height, int depth, int colourType, byte[]... chunks) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes("\u0089PNG\r\n\32\n".getBytes(ISO_8859_1));
    ByteBuffer header = ByteBuffer.allocate(13).putInt(width).putInt(height);
    out.writeBytes(chunk("IHDR", header.put((byte) depth).put((byte) colourType).array()));
    Arrays.stream(chunks).forEach(out::writeBytes);
    out.writeBytes(chunk("IEND", new byte[0]));
    return out.toByteArray();
  }

  static byte[] chunk(String type, byte[] body) {
    ByteBuffer chunk = ByteBuffer.allocate(12 + body.length).putInt(body.length);
    chunk.put(type.getBytes(ISO_8859_1)).put(body);
    CRC32 checksum = new CRC32();
    checksum.update(chunk.array(), 4, 4 + body.length);
    return chunk.putInt((int) checksum.getValue()).array();
  }

  /** Returns a square big-endian TIFF of one strip; {@code extra} is -1 for no extra sample. */
  static byte[] tiff(int side, int bits, int bands, int sampleFormat, int extra, byte[] strip) {
    Map<Integer, Integer> tags = new TreeMap<>(Map.of(256, side, 257, side, 258, bits, 259, 1));
    tags.putAll(
        Map.of(
            262, bands == 1 ? 1 : 2, 273, 200, 277, bands, 279, strip.length, 339, sampleFormat));
    if (extra >= 0) {
      tags.put(338, extra);
    }
    ByteBuffer file = ByteBuffer.allocate(200 + strip.length).put("MM\0*".getBytes(ISO_8859_1));
    file.putInt(8).putShort((short) tags.size());
    tags.forEach(
        (tag, value) ->
            file.putShort(tag.shortValue()).putShort((short) 3).putInt(1).putInt(value << 16));
    return file.put(200, strip).array();
  }

  /** Returns a sound, mid-gray colour JPEG, whose every block of 16 x 16 is the same four bytes. */
  static byte[] jpeg(int side) throws IOException {
    BufferedImage block = new BufferedImage(16, 16, BufferedImage.TYPE_INT_RGB);
    block.getRaster().setPixels(0, 0, 16, 16, IntStream.generate(() -> 128).limit(768).toArray());
    byte[] small = Pictures.encode(block, "jpeg");
    int blocks = side / 16 * (side / 16);
    int scan = small.length - 6;
    ByteBuffer file = ByteBuffer.allocate(scan + 4 * blocks + 2).put(small, 0, scan);
    for (int i = 0; i < blocks; i++) {
      file.put(small, scan, 4);
    }
    int frame = new String(small, ISO_8859_1).indexOf("\u00ff\u00c0");
    return file.put(small, scan + 4, 2).putInt(frame + 5, side << 16 | side).array();
  }
}
