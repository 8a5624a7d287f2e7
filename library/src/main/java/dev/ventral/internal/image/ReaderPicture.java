package dev.ventral.internal.image;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.SampleModel;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import org.jspecify.annotations.Nullable;

/** One of the images that an ImageIO reader finds. */
class ReaderPicture implements Picture {
  final ImageReader reader;
  final BufferStream stream;
  private final int index;
  private final Orientation orientation;
  private final int width;
  private final int height;

  ReaderPicture(ImageReader reader, int index, Orientation orientation, ByteBuffer... content)
      throws IOException {
    this.reader = reader;
    this.index = index;
    this.orientation = orientation;
    stream = new BufferStream(content);
    reader.setInput(stream, false, true);
    width = reader.getWidth(index);
    height = reader.getHeight(index);
  }

  /** Returns the JDK's own reader, whichever plug-ins the application has put before it. */
  static ImageReader jdkReader(String format) throws IOException {
    for (Iterator<ImageReader> all = ImageIO.getImageReadersByFormatName(format); all.hasNext(); ) {
      ImageReader reader = all.next();
      if (reader.getClass().getModule().equals(ImageReader.class.getModule())) {
        return reader;
      }
      reader.dispose();
    }
    throw new IOException("this Java runtime has no " + format + " reader");
  }

  /** Returns a view of part of a file, which is cut short if it does not reach that far. */
  static ByteBuffer part(ByteBuffer file, long start, long length) throws EOFException {
    if (length < 0 || start + length > file.limit()) {
      throw new EOFException();
    }
    return file.slice((int) start, (int) length).order(file.order());
  }

  @Override
  public int width() {
    return width;
  }

  @Override
  public int height() {
    return height;
  }

  @Override
  public long bytes() throws IOException {
    ImageTypeSpecifier type = reader.getImageTypes(index).next();
    SampleModel model = type.getSampleModel();
    int bits = DataBuffer.getDataTypeSize(model.getDataType());
    return (long) width * height * model.getNumDataElements() * bits / Byte.SIZE;
  }

  @Override
  public Orientation orientation() {
    return orientation;
  }

  @Override
  public Planes decode() throws IOException {
    return Rasters.planes(image(null));
  }

  BufferedImage image(@Nullable ImageReadParam param) throws IOException {
    stream.admit((long) width * height);
    return reader.read(index, param);
  }

  @Override
  public void close() {
    reader.dispose();
  }
}
