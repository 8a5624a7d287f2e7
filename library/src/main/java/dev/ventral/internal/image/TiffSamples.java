package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import dev.ventral.internal.image.Bands.Band;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The numbers in one page of a TIFF file. TwelveMonkeys cannot give them: it clips floats to 0 to
 * 1, inverts alpha along with gray, and misplaces the bands of some layouts.
 *
 * <p>A strip is treated as a tile that is as wide as the page.
 */
final class TiffSamples {
  private static final int SEPARATE_BANDS = 2;
  private static final int INTEGER_PREDICTOR = 2;
  private static final int FLOAT_PREDICTOR = 3;
  private static final int GDAL_NO_DATA = 42_113;
  private static final Pattern DECIMAL = Pattern.compile("[-+]?\\d+(\\.\\d*)?([eE][-+]?\\d+)?");
  private static final ByteBuffer ABSENT = ByteBuffer.allocate(0);

  private final ByteBuffer file;
  private final TiffPage page;
  private final int compression;
  private final boolean separate;
  private final int sampleBytes;
  private final int pixelBytes;
  private final int tileWidth;
  private final int tileHeight;
  private final int across;
  private final int down;
  private final long[] offsets;
  private final long[] lengths;

  /** The tiles of each separately stored band, or under 0 those that hold every band. */
  private final Map<Integer, List<ByteBuffer>> decoded = new HashMap<>();

  TiffSamples(ByteBuffer file, TiffPage page) {
    this.file =
        file.duplicate().order(file.get(0) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
    this.page = page;
    compression = page.number(TIFF.TAG_COMPRESSION, TiffCodec.NONE);
    separate = page.number(TIFF.TAG_PLANAR_CONFIGURATION, 1) == SEPARATE_BANDS;
    sampleBytes = page.bits() / Byte.SIZE;
    pixelBytes = separate ? sampleBytes : Math.multiplyExact(sampleBytes, page.samples());
    int stripRows = page.number(TIFF.TAG_ROWS_PER_STRIP, 0);
    tileWidth = page.number(TIFF.TAG_TILE_WIDTH, page.width());
    tileHeight =
        page.number(
            TIFF.TAG_TILE_HEIGTH,
            stripRows < 1 ? page.height() : Math.min(stripRows, page.height()));
    across = (page.width() - 1) / tileWidth + 1;
    down = (page.height() - 1) / tileHeight + 1;
    offsets = page.offsets();
    lengths = page.lengths();
  }

  static boolean canRead(TiffPage page) {
    int least = page.format() == TiffPage.FLOATING ? Short.SIZE : Byte.SIZE;
    return page.photometric() <= TiffPage.PALETTE
        && page.bits() >= least
        && Set.of(8, 16, 32, 64).contains(page.bits())
        && Arrays.stream(page.numbers(TIFF.TAG_BITS_PER_SAMPLE)).allMatch(b -> b == page.bits())
        && (page.format() <= TiffPage.FLOATING || page.format() == 4) // 4 is "undefined".
        && page.number(TIFF.TAG_FILL_ORDER, 1) == 1
        && page.number(TIFF.TAG_PREDICTOR, 1) <= FLOAT_PREDICTOR
        && TiffCodec.knows(page.number(TIFF.TAG_COMPRESSION, TiffCodec.NONE));
  }

  /** Returns the heap that three channels and alpha may take. */
  long bytes() {
    double pixels = (double) across * tileWidth * down * tileHeight;
    return (long) (pixels * pixelBytes * (separate ? Math.min(4, page.samples()) : 1));
  }

  /** Throws if the file is too short for the size that the page claims. */
  void requireWhole() throws EOFException {
    long count = (long) across * down * (separate ? page.samples() : 1);
    if (offsets.length < count) {
      throw new EOFException();
    }
    for (int tile = 0; tile < count; tile++) {
      if (!isAbsent(tile)
          && TiffCodec.mostExpanded(compression, packed(tile).limit()) < expandedBytes(tile)) {
        throw new EOFException();
      }
    }
  }

  /** Decodes some channels, which are counted from 0 and leave out alpha. */
  Bands bands(List<Integer> channels) throws IOException {
    List<Band> bands = new ArrayList<>();
    for (int channel : channels) {
      bands.add(band(page.channelSamples().get(channel), noData()));
    }
    return new Bands(
        page.width(),
        page.height(),
        page.type(),
        bands,
        page.alphaSample() < 0 ? null : band(page.alphaSample(), Double.NaN),
        page.isPremultiplied(),
        page.photometric() == TiffPage.WHITE_IS_ZERO);
  }

  /** Returns the value that GDAL writes where a map has no data, or NaN. */
  private double noData() {
    String text = page.text(GDAL_NO_DATA).strip();
    if (!page.type().isWide() || !DECIMAL.matcher(text).matches()) {
      return Double.NaN;
    }
    boolean single = page.format() == TiffPage.FLOATING && sampleBytes == Float.BYTES;
    return single ? Float.parseFloat(text) : Double.parseDouble(text);
  }

  private Band band(int sample, double noData) throws IOException {
    List<ByteBuffer> tiles = tiles(separate ? sample : 0);
    int offset = separate ? 0 : sample * sampleBytes;
    SampleCoding coding = new SampleCoding(kind(), sampleBytes);
    return (x, y, count, out) -> {
      for (int done = 0; done < count; ) {
        int column = (x + done) % tileWidth;
        int end = done + Math.min(count - done, tileWidth - column);
        ByteBuffer tile = tiles.get(y / tileHeight * across + (x + done) / tileWidth);
        int at = (y % tileHeight * tileWidth + column) * pixelBytes + offset;
        for (; done < end; done++, at += pixelBytes) {
          out[done] = tile.limit() == 0 ? Double.NaN : coding.read(tile, at);
        }
      }
      for (int i = 0; !Double.isNaN(noData) && i < count; i++) {
        out[i] = out[i] == noData ? Double.NaN : out[i];
      }
    };
  }

  private SampleCoding.Kind kind() {
    return switch (page.format()) {
      case TiffPage.FLOATING -> SampleCoding.Kind.FLOAT;
      case TiffPage.SIGNED -> SampleCoding.Kind.SIGNED;
      default -> SampleCoding.Kind.UNSIGNED;
    };
  }

  private synchronized List<ByteBuffer> tiles(int band) throws IOException {
    List<ByteBuffer> tiles = decoded.get(band);
    if (tiles == null) {
      tiles = new ArrayList<>();
      for (int i = 0; i < across * down; i++) {
        tiles.add(decode(band * across * down + i));
      }
      decoded.put(band, tiles);
    }
    return tiles;
  }

  private ByteBuffer decode(int tile) throws IOException {
    if (isAbsent(tile)) {
      return ABSENT;
    }
    int size = Math.toIntExact((long) expandedBytes(tile));
    int predictor = page.number(TIFF.TAG_PREDICTOR, 1);
    if (compression == TiffCodec.NONE && predictor < INTEGER_PREDICTOR) {
      return ReaderPicture.part(file, offsets[tile], size);
    }
    ByteBuffer values = ByteBuffer.wrap(TiffCodec.expand(compression, packed(tile), size));
    int rowBytes = tileWidth * pixelBytes;
    for (int at = 0; predictor >= INTEGER_PREDICTOR && at < size; at += rowBytes) {
      ByteBuffer row = values.slice(at, rowBytes).order(file.order());
      if (predictor == FLOAT_PREDICTOR) {
        TiffCodec.sumFloats(row, sampleBytes, pixelBytes);
      } else {
        TiffCodec.sumIntegers(row, sampleBytes, pixelBytes);
      }
    }
    return values.order(file.order());
  }

  /** GDAL leaves out the tiles that hold no data. */
  private boolean isAbsent(int tile) {
    return offsets[tile] == 0 && tile < lengths.length && lengths[tile] == 0;
  }

  /** Returns a tile's stored bytes. Some writers give no lengths, and plain data needs none. */
  private ByteBuffer packed(int tile) throws EOFException {
    boolean known = compression != TiffCodec.NONE && tile < lengths.length && lengths[tile] > 0;
    return ReaderPicture.part(
        file, offsets[tile], known ? lengths[tile] : file.limit() - offsets[tile]);
  }

  /** Counts only the rows that lie on the page. A damaged header may overflow a long. */
  private double expandedBytes(int tile) {
    int top = tile / across % down * tileHeight;
    return (double) Math.min(tileHeight, page.height() - top) * tileWidth * pixelBytes;
  }
}
