package dev.ventral.internal.image;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import javax.imageio.metadata.IIOMetadataNode;

/** The first frame of a GIF file, in its place on the canvas. */
final class GifPicture extends ReaderPicture {
  private final ByteBuffer file;
  private final int left;
  private final int top;
  private final int canvasWidth;
  private final int canvasHeight;

  GifPicture(ByteBuffer file) throws IOException {
    super(jdkReader("gif"), 0, Orientation.UPRIGHT, file);
    this.file = file;
    IIOMetadataNode tree =
        (IIOMetadataNode) reader.getImageMetadata(0).getAsTree("javax_imageio_gif_image_1.0");
    IIOMetadataNode frame = (IIOMetadataNode) tree.getElementsByTagName("ImageDescriptor").item(0);
    left = Integer.parseInt(frame.getAttribute("imageLeftPosition"));
    top = Integer.parseInt(frame.getAttribute("imageTopPosition"));
    ByteBuffer screen = part(file, 6, 4).order(ByteOrder.LITTLE_ENDIAN);
    canvasWidth = Math.max(screen.getChar(0), left + reader.getWidth(0));
    canvasHeight = Math.max(screen.getChar(2), top + reader.getHeight(0));
  }

  @Override
  public int width() {
    return canvasWidth;
  }

  @Override
  public int height() {
    return canvasHeight;
  }

  @Override
  public void requireWhole() throws IOException {
    GifBody.requireWhole(file, (long) reader.getWidth(0) * reader.getHeight(0));
  }

  @Override
  public Planes decode() throws IOException {
    return Planes.of(super.decode().pixels().onCanvas(left, top, canvasWidth, canvasHeight));
  }
}
