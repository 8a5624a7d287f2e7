package dev.ventral.internal.image;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/**
 * Checks that the LZW codes of a GIF file's first frame spell exactly its pixels. GIF has no
 * checksum, and the JDK's reader stops silently at damage and leaves the rest blank.
 */
final class GifBody {
  private static final int EXTENSION = 0x21;
  private static final int FRAME = 0x2c;
  private static final int TRAILER = 0x3b;
  private static final int WIDEST = 12;

  /** Writers that leave out the end code, or give it a wrong width, add no more than this. */
  private static final int SPARE_BYTES = 4;

  private final ByteBuffer file;
  private int blockLeft;
  private boolean ended;
  private int buffer;
  private int buffered;

  private GifBody(ByteBuffer file) {
    this.file = file.duplicate();
  }

  static void requireWhole(ByteBuffer file, long pixels) throws IOException {
    GifBody body = new GifBody(file);
    body.seekFirstFrame();
    body.check(pixels);
  }

  private void seekFirstFrame() throws IOException {
    skip(10);
    skip(2 + paletteBytes(octet()));
    for (int kind = octet(); kind != FRAME; kind = octet()) {
      if (kind == EXTENSION) {
        skip(1);
        skipBlocks();
      }
    }
    skip(8);
    skip(paletteBytes(octet()));
  }

  /** Follows only the length of each string in the table. */
  private void check(long pixels) throws IOException {
    int narrowest = octet() + 1;
    int clear = 1 << (narrowest - 1);
    int end = clear + 1;
    int[] lengths = new int[1 << WIDEST];
    int next = end + 1;
    int width = narrowest;
    int previous = 0;
    long left = pixels;
    while (left > 0) {
      int code = code(width);
      if (code == clear) {
        next = end + 1;
        width = narrowest;
        previous = 0;
        continue;
      }
      if (previous > 0 && next < lengths.length) {
        lengths[next++] = previous + 1;
        width += next == 1 << width && width < WIDEST ? 1 : 0;
      }
      if (code < 0 || code == end || code >= next) {
        throw new IOException("its pixels stop before the picture is full");
      }
      previous = code < clear ? 1 : lengths[code];
      left -= previous;
    }
    if (left < 0 || !(code(width) == end || endsWithoutEndCode())) {
      throw new IOException("its pixels do not end where the picture does");
    }
  }

  private boolean endsWithoutEndCode() throws EOFException {
    skip(blockLeft);
    if (blockLeft + (ended ? 0 : skipBlocks()) > SPARE_BYTES) {
      return false;
    }
    int following = file.hasRemaining() ? octet() : TRAILER;
    return following == TRAILER || following == EXTENSION || following == FRAME;
  }

  /** Returns the next code, or -1 after the last block. */
  private int code(int width) throws EOFException {
    for (; buffered < width; buffered += Byte.SIZE) {
      if (blockLeft == 0 && !ended) {
        blockLeft = octet();
        ended = blockLeft == 0;
      }
      if (ended) {
        return -1;
      }
      blockLeft--;
      buffer |= octet() << buffered;
    }
    int code = buffer & ((1 << width) - 1);
    buffer >>>= width;
    buffered -= width;
    return code;
  }

  private int skipBlocks() throws EOFException {
    int total = 0;
    for (int length = octet(); length > 0; length = octet()) {
      skip(length);
      total += length;
    }
    return total;
  }

  private static int paletteBytes(int flags) {
    return flags < 0x80 ? 0 : 3 * (2 << (flags & 7));
  }

  private int octet() throws EOFException {
    if (!file.hasRemaining()) {
      throw new EOFException();
    }
    return file.get() & 0xff;
  }

  private void skip(int bytes) throws EOFException {
    if (bytes > file.remaining()) {
      throw new EOFException();
    }
    file.position(file.position() + bytes);
  }
}
