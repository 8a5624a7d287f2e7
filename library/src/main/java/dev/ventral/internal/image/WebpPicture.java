package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.plugins.webp.WebPImageReaderSpi;
import java.awt.image.Raster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import javax.imageio.ImageReader;
import org.jspecify.annotations.Nullable;

/**
 * A WebP file, or its first frame.
 *
 * <p>The reader is shown one bitstream at a time. Given the whole file it would apply a colour
 * profile, drop uncompressed alpha, and lose the frame's place on the canvas.
 */
final class WebpPicture extends ReaderPicture {
  private static final int LOSSY_BYTES_PER_PIXEL = 16;
  private static final int LOSSLESS_BYTES_PER_PIXEL = 8;

  private final Chunks chunks;

  private WebpPicture(Chunks chunks, ByteBuffer[] colour) throws IOException {
    super(newReader(), 0, chunks.orientation, colour);
    this.chunks = chunks;
  }

  static Picture open(ByteBuffer content) throws IOException {
    ByteBuffer file = content.duplicate().order(ByteOrder.LITTLE_ENDIAN);
    Chunks chunks = new Chunks();
    chunks.read(part(file, 12, Integer.toUnsignedLong(file.getInt(4)) - 4));
    if (chunks.colour == null) {
      throw new IOException("it holds no picture");
    }
    return new WebpPicture(chunks, alone(chunks.kind, new byte[0], chunks.colour));
  }

  @Override
  public int width() {
    return Math.max(chunks.canvasWidth, chunks.left + super.width());
  }

  @Override
  public int height() {
    return Math.max(chunks.canvasHeight, chunks.top + super.height());
  }

  @Override
  public long bytes() {
    int each = chunks.kind.equals("VP8L") ? LOSSLESS_BYTES_PER_PIXEL : LOSSY_BYTES_PER_PIXEL;
    return (long) super.width() * super.height() * each;
  }

  @Override
  public Planes decode() throws IOException {
    return Planes.of(pixels());
  }

  private Pixels pixels() throws IOException {
    Pixels frame = super.decode().pixels();
    if (chunks.alpha != null) {
      frame = overWhite(frame, opacity(chunks.alpha, frame.width(), frame.height()));
    }
    return frame.onCanvas(chunks.left, chunks.top, width(), height());
  }

  private static Pixels overWhite(Pixels colour, byte[] opacity) {
    return new Pixels(
        colour.width(),
        colour.height(),
        3,
        (x, y, count, out) -> {
          colour.rows().read(x, y, count, out);
          int start = y * colour.width() + x;
          for (int i = 0; i < 3 * count; i++) {
            out[i] = Rasters.overWhite(out[i], (opacity[start + i / 3] & 0xff) / 255f);
          }
        });
  }

  /** Decodes an ALPH chunk (RFC 9649): raw bytes, or the green of a headless lossless stream. */
  private static byte[] opacity(ByteBuffer chunk, int width, int height) throws IOException {
    ByteBuffer body = part(chunk, 1, chunk.limit() - 1);
    byte[] plane = new byte[width * height];
    if ((chunk.get(0) & 3) == 0) {
      part(body, 0, plane.length).get(plane);
    } else {
      byte[] header =
          ByteBuffer.allocate(5)
              .order(ByteOrder.LITTLE_ENDIAN)
              .put((byte) 0x2f)
              .putInt((width - 1) | (height - 1) << 14)
              .array();
      try (ReaderPicture stream =
          new ReaderPicture(newReader(), 0, Orientation.UPRIGHT, alone("VP8L", header, body))) {
        Raster raster = stream.image(null).getRaster();
        for (int i = 0; i < plane.length; i++) {
          plane[i] = (byte) raster.getSample(i % width, i / width, 1);
        }
      }
    }
    int filter = chunk.get(0) >> 2 & 3;
    for (int i = 1; filter != 0 && i < plane.length; i++) {
      plane[i] = (byte) (plane[i] + prediction(plane, i, width, filter));
    }
    return plane;
  }

  private static int prediction(byte[] plane, int at, int width, int filter) {
    int left = plane[at - 1] & 0xff;
    if (at < width) {
      return left;
    }
    int above = plane[at - width] & 0xff;
    if (at % width == 0 || filter == 2) {
      return above;
    }
    return filter == 1
        ? left
        : Math.max(0, Math.min(255, left + above - (plane[at - width - 1] & 0xff)));
  }

  /** Returns a file that holds one bitstream, padded because the reader looks ahead. */
  private static ByteBuffer[] alone(String kind, byte[] prefix, ByteBuffer body) {
    int length = prefix.length + body.limit();
    ByteBuffer head = ByteBuffer.allocate(20 + prefix.length).order(ByteOrder.LITTLE_ENDIAN);
    head.put("RIFF".getBytes(StandardCharsets.US_ASCII)).putInt(12 + length);
    head.put(("WEBP" + kind).getBytes(StandardCharsets.US_ASCII)).putInt(length).put(prefix);
    return new ByteBuffer[] {head, body, ByteBuffer.allocate(Long.BYTES)};
  }

  private static ImageReader newReader() throws IOException {
    return new WebPImageReaderSpi().createReaderInstance(null);
  }

  /** What the container says. */
  private static final class Chunks {
    String kind = "";
    @Nullable ByteBuffer colour;
    @Nullable ByteBuffer alpha;
    Orientation orientation = Orientation.UPRIGHT;
    boolean inFrame;
    int canvasWidth;
    int canvasHeight;
    int left;
    int top;

    void read(ByteBuffer run) throws IOException {
      for (long at = 0; at + 8 <= run.limit(); ) {
        String type = StandardCharsets.ISO_8859_1.decode(part(run, at, 4)).toString();
        ByteBuffer body = part(run, at + 8, run.getInt((int) at + 4));
        switch (type) {
          case "VP8X" -> {
            canvasWidth = 1 + threeBytes(body, 4);
            canvasHeight = 1 + threeBytes(body, 7);
          }
          case "ANMF" -> readFrame(body);
          case "ALPH" -> alpha = body;
          case "VP8 ", "VP8L" -> {
            kind = type;
            colour = body;
          }
          case "EXIF" -> orientation = Exif.orientation(body);
          default -> {}
        }
        at += 8 + body.limit() + (body.limit() & 1);
      }
    }

    private void readFrame(ByteBuffer frame) throws IOException {
      if (!inFrame) {
        inFrame = true;
        left = 2 * threeBytes(frame, 0);
        top = 2 * threeBytes(frame, 3);
        read(part(frame, 16, frame.limit() - 16));
      }
    }

    private static int threeBytes(ByteBuffer body, int at) {
      return body.getChar(at) | (body.get(at + 2) & 0xff) << 16;
    }
  }
}
