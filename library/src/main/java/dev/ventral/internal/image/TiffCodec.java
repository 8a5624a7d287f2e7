package dev.ventral.internal.image;

import com.twelvemonkeys.io.enc.DecoderStream;
import com.twelvemonkeys.io.enc.PackBitsDecoder;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.IOUtils;

/** Undoes the lossless compressions and the predictors of a TIFF strip or tile. */
final class TiffCodec {
  static final int NONE = 1;
  private static final int LZW = 5;
  private static final int DEFLATE = 8;
  private static final int PACKBITS = 32_773;
  private static final int OLD_DEFLATE = 32_946;

  private static final int CLEAR = 256;
  private static final int END = 257;
  private static final int CODES = 4096;

  private TiffCodec() {}

  static boolean knows(int compression) {
    return Set.of(NONE, LZW, DEFLATE, PACKBITS, OLD_DEFLATE).contains(compression);
  }

  /** Returns a number of bytes that {@code length} compressed ones cannot exceed. */
  static long mostExpanded(int compression, long length) {
    return compression == NONE ? length : length * CODES;
  }

  static byte[] expand(int compression, ByteBuffer packed, int size) throws IOException {
    byte[] bytes = new byte[compression == NONE ? size : packed.limit()];
    packed.get(0, bytes);
    if (compression == NONE) {
      return bytes;
    }
    if (compression == LZW) {
      return lzw(bytes, size);
    }
    InputStream source = new ByteArrayInputStream(bytes);
    try (InputStream in =
        compression == PACKBITS
            ? new DecoderStream(source, new PackBitsDecoder())
            : new InflaterInputStream(source)) {
      byte[] expanded = new byte[size];
      IOUtils.readFully(in, expanded);
      return expanded;
    }
  }

  /** Undoes predictor 2, which stores each integer less the one a pixel to its left. */
  static void sumIntegers(ByteBuffer row, int sampleBytes, int pixelBytes) {
    for (int at = pixelBytes; at < row.limit(); at += sampleBytes) {
      int left = at - pixelBytes;
      switch (sampleBytes) {
        case Byte.BYTES -> row.put(at, (byte) (row.get(at) + row.get(left)));
        case Short.BYTES -> row.putShort(at, (short) (row.getShort(at) + row.getShort(left)));
        case Integer.BYTES -> row.putInt(at, row.getInt(at) + row.getInt(left));
        default -> row.putLong(at, row.getLong(at) + row.getLong(left));
      }
    }
  }

  /** Undoes predictor 3, which groups the bytes of floats by significance and then subtracts. */
  static void sumFloats(ByteBuffer row, int sampleBytes, int pixelBytes) {
    byte[] grouped = new byte[row.limit()];
    row.get(0, grouped);
    int step = pixelBytes / sampleBytes;
    for (int at = step; at < grouped.length; at++) {
      grouped[at] += grouped[at - step];
    }
    int count = grouped.length / sampleBytes;
    for (int rank = 0; rank < sampleBytes; rank++) {
      int place = row.order() == ByteOrder.BIG_ENDIAN ? rank : sampleBytes - 1 - rank;
      for (int i = 0; i < count; i++) {
        row.put(i * sampleBytes + place, grouped[rank * count + i]);
      }
    }
  }

  /**
   * TwelveMonkeys keeps its decoder private. Every string of the table has already been written, so
   * an entry is only a place in the output, and runs to the first byte of the next entry.
   */
  private static byte[] lzw(byte[] packed, int size) throws IOException {
    // Before TIFF 6, codes began at the low bit and widened one step later.
    boolean old = packed.length > 1 && packed[0] == 0 && (packed[1] & 1) == 1;
    byte[] out = new byte[size];
    int[] starts = new int[CODES + 1];
    int next = END;
    int width = 9;
    int buffer = 0;
    int buffered = 0;
    int read = 0;
    int written = 0;
    while (written < size) {
      for (; buffered < width; buffered += Byte.SIZE) {
        if (read == packed.length) {
          throw new EOFException();
        }
        int octet = packed[read++] & 0xff;
        buffer = old ? buffer | (octet << buffered) : (buffer << Byte.SIZE) | octet;
      }
      buffered -= width;
      int code = (old ? buffer : buffer >>> buffered) & ((1 << width) - 1);
      buffer = old ? buffer >>> width : buffer;
      if (code == CLEAR) {
        next = END;
        width = 9;
        continue;
      }
      if (code == END || code > next) {
        throw new IOException("its LZW data is corrupt");
      }
      if (next < CODES) {
        starts[++next] = written;
      }
      if (code < CLEAR) {
        out[written++] = (byte) code;
      } else {
        for (int from = starts[code]; from <= starts[code + 1] && written < size; from++) {
          out[written++] = out[from];
        }
      }
      if (width < 12 && next + (old ? 0 : 1) >= 1 << width) {
        width++;
      }
    }
    return out;
  }
}
