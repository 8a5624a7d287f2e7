package dev.ventral.internal.image;

import java.nio.ByteBuffer;
import java.util.List;
import javax.imageio.stream.ImageInputStreamImpl;

/** Presents buffers end to end, so that a reader can be shown chosen parts of a file uncopied. */
final class BufferStream extends ImageInputStreamImpl {
  private final List<ByteBuffer> parts;
  private long length;

  BufferStream(ByteBuffer... parts) {
    this.parts = List.of(parts);
    for (ByteBuffer part : parts) {
      length += part.limit();
    }
  }

  /**
   * Reports at least this length from now on. TwelveMonkeys takes pixels far larger than their file
   * for a bomb, which refuses masks and blank pages; the decoder's own limits stand in its place.
   */
  void admit(long pixelBytes) {
    length = Math.max(length, pixelBytes);
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public int read() {
    bitOffset = 0;
    long at = streamPos;
    for (ByteBuffer part : parts) {
      if (at < part.limit()) {
        streamPos++;
        return part.get((int) at) & 0xff;
      }
      at -= part.limit();
    }
    return -1;
  }

  @Override
  public int read(byte[] into, int offset, int wanted) {
    bitOffset = 0;
    long at = streamPos;
    int done = 0;
    for (ByteBuffer part : parts) {
      if (at < part.limit()) {
        int count = (int) Math.min(wanted - done, part.limit() - at);
        part.get((int) at, into, offset + done, count);
        done += count;
      }
      at = Math.max(0, at - part.limit());
    }
    streamPos += done;
    return done == 0 && wanted > 0 ? -1 : done;
  }
}
