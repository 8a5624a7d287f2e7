package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageReadParam;

/** The first page of a TIFF file. */
final class TiffPicture extends ReaderPicture {
  private static final int SIGNED = 2;
  private static final int UNSPECIFIED = 0;

  private final Directory tags;
  private final int fileBytes;

  private TiffPicture(ByteBuffer file, Directory tags) throws IOException {
    super(
        new TIFFImageReaderSpi().createReaderInstance(null),
        Orientation.ofExif(first(tags, TIFF.TAG_ORIENTATION)),
        file);
    this.tags = tags;
    fileBytes = file.limit();
  }

  static Picture open(ByteBuffer file) throws IOException {
    var pages = (CompoundDirectory) new TIFFReader().read(new BufferStream(file));
    if (pages.directoryCount() == 0) {
      throw new EOFException();
    }
    return new TiffPicture(file, pages.getDirectory(0));
  }

  @Override
  public boolean isWide() {
    return first(tags, TIFF.TAG_BITS_PER_SAMPLE) > Byte.SIZE;
  }

  @Override
  public Planes decode() throws IOException {
    requireWhole(TIFF.TAG_STRIP_OFFSETS, TIFF.TAG_STRIP_BYTE_COUNTS);
    requireWhole(TIFF.TAG_TILE_OFFSETS, TIFF.TAG_TILE_BYTE_COUNTS);
    ImageReadParam param = reader.getDefaultReadParam();
    param.setDestinationType(
        reader.getRawImageType(0)); // Its first choice loses premultiplication.
    BufferedImage image = image(param);
    if (first(tags, TIFF.TAG_SAMPLE_FORMAT) == SIGNED) {
      makeUnsigned(image.getRaster());
    }
    long[] extras = numbers(tags, TIFF.TAG_EXTRA_SAMPLES);
    boolean extraIsNotAlpha = extras.length > 0 && extras[0] == UNSPECIFIED;
    return Rasters.planes(image, image.getColorModel().hasAlpha() && !extraIsNotAlpha);
  }

  /** Java has a signed sample type for 16 bits only, so the other widths arrive wrapped round. */
  private static void makeUnsigned(WritableRaster raster) {
    int type = raster.getDataBuffer().getDataType();
    if (type != DataBuffer.TYPE_BYTE && type != DataBuffer.TYPE_INT) {
      return;
    }
    int signBit = 1 << (DataBuffer.getDataTypeSize(type) - 1);
    int[] row = new int[raster.getWidth() * raster.getNumBands()];
    for (int y = 0; y < raster.getHeight(); y++) {
      raster.getPixels(0, y, raster.getWidth(), 1, row);
      Arrays.setAll(row, i -> row[i] ^ signBit);
      raster.setPixels(0, y, raster.getWidth(), 1, row);
    }
  }

  private static int first(Directory tags, int tag) {
    return (int) Arrays.stream(numbers(tags, tag)).findFirst().orElse(0);
  }

  /** Several of the reader's codecs leave missing rows blank instead of failing. */
  private void requireWhole(int offsetsTag, int lengthsTag) throws EOFException {
    long[] offsets = numbers(tags, offsetsTag);
    long[] lengths = numbers(tags, lengthsTag);
    for (int i = 0; i < Math.min(offsets.length, lengths.length); i++) {
      if (offsets[i] + lengths[i] > fileBytes) {
        throw new EOFException();
      }
    }
  }

  private static long[] numbers(Directory tags, int tag) {
    Entry entry = tags.getEntryById(tag);
    if (entry == null) {
      return new long[0];
    }
    Object value = entry.getValue();
    if (value instanceof Number number) {
      return new long[] {number.longValue()};
    }
    return IntStream.range(0, java.lang.reflect.Array.getLength(value))
        .mapToLong(i -> java.lang.reflect.Array.getLong(value, i))
        .toArray();
  }
}
