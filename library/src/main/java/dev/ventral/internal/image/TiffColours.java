package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.plugins.tiff.TIFFImageReaderSpi;
import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.awt.image.WritableRaster;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import javax.imageio.ImageReadParam;

/** One page of a TIFF file as TwelveMonkeys shows it: gray or RGB, in any compression. */
final class TiffColours extends ReaderPicture {
  private static final int UNSPECIFIED = 0;

  private final TiffPage page;

  TiffColours(ByteBuffer file, TiffPage page) throws IOException {
    super(
        new TIFFImageReaderSpi().createReaderInstance(null),
        page.index(),
        Orientation.ofExif(page.number(TIFF.TAG_ORIENTATION, 1)),
        file);
    this.page = page;
  }

  @Override
  public Planes decode() throws IOException {
    ImageReadParam param = reader.getDefaultReadParam();
    // Its first choice loses premultiplication.
    param.setDestinationType(reader.getRawImageType(page.index()));
    BufferedImage image = image(param);
    if (page.format() == TiffPage.SIGNED) {
      makeUnsigned(image.getRaster());
    }
    boolean extraIsNotAlpha = page.number(TIFF.TAG_EXTRA_SAMPLES, -1) == UNSPECIFIED;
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
}
