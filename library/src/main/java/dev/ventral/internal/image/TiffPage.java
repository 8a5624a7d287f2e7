package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.Directory;
import com.twelvemonkeys.imageio.metadata.Entry;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import java.io.EOFException;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the tags of one page of a TIFF file say.
 *
 * @param index its place in the file, from 0
 * @param shift added to its offsets, for the pages that ImageJ stores with no tags of their own
 * @param alphaIsChannel whether the sample that the tags call alpha is a channel like the others
 */
record TiffPage(int index, Directory tags, long shift, boolean alphaIsChannel) {
  static final int WHITE_IS_ZERO = 0;
  static final int BLACK_IS_ZERO = 1;
  static final int RGB = 2;
  static final int PALETTE = 3;
  static final int SIGNED = 2;
  static final int FLOATING = 3;

  private static final int PREMULTIPLIED_ALPHA = 1;
  private static final int PLAIN_ALPHA = 2;
  private static final int REDUCED_OR_MASK = 0b101;

  TiffPage shiftedBy(long bytes) {
    return new TiffPage(index, tags, bytes, alphaIsChannel);
  }

  TiffPage withAlphaAsChannel() {
    return new TiffPage(index, tags, shift, true);
  }

  int width() {
    return number(TIFF.TAG_IMAGE_WIDTH, 0);
  }

  int height() {
    return number(TIFF.TAG_IMAGE_HEIGHT, 0);
  }

  int bits() {
    return number(TIFF.TAG_BITS_PER_SAMPLE, 1);
  }

  int samples() {
    return number(TIFF.TAG_SAMPLES_PER_PIXEL, 1);
  }

  int format() {
    return number(TIFF.TAG_SAMPLE_FORMAT, 1);
  }

  int photometric() {
    return number(TIFF.TAG_PHOTOMETRIC_INTERPRETATION, samples() < 3 ? BLACK_IS_ZERO : RGB);
  }

  boolean isGray() {
    return photometric() == WHITE_IS_ZERO || photometric() == BLACK_IS_ZERO;
  }

  SampleType type() {
    if (!isGray() && photometric() != RGB) {
      return SampleType.EIGHT_BIT;
    }
    return switch (format()) {
      case FLOATING -> SampleType.FLOAT;
      case SIGNED -> SampleType.signed(bits());
      default -> SampleType.unsigned(bits());
    };
  }

  /** Returns whether the page says that it is a thumbnail, a level of a pyramid or a mask. */
  boolean isAuxiliary() {
    return (number(TIFF.TAG_SUBFILE_TYPE, 0) & REDUCED_OR_MASK) != 0;
  }

  /** Returns which sample of a pixel is its alpha, or -1. */
  int alphaSample() {
    if (alphaIsChannel) {
      return -1;
    }
    long[] extras = numbers(TIFF.TAG_EXTRA_SAMPLES);
    int colours = photometric() == RGB ? 3 : 1;
    if (extras.length == 0) {
      return samples() == colours + 1 ? colours : -1; // Old writers leave out the tag.
    }
    return IntStream.range(0, Math.min(extras.length, samples() - colours))
        .filter(i -> extras[i] == PREMULTIPLIED_ALPHA || extras[i] == PLAIN_ALPHA)
        .map(i -> colours + i)
        .findFirst()
        .orElse(-1);
  }

  /** Writers call the last of four bands alpha unless told not to, and may not name one of two. */
  boolean hasDoubtfulAlpha() {
    return type().isWide()
        && alphaSample() >= 0
        && (photometric() == RGB || numbers(TIFF.TAG_EXTRA_SAMPLES).length == 0);
  }

  boolean isPremultiplied() {
    return alphaSample() >= 0
        && Arrays.stream(numbers(TIFF.TAG_EXTRA_SAMPLES)).anyMatch(e -> e == PREMULTIPLIED_ALPHA);
  }

  /** Returns the samples of a pixel that are not its alpha. */
  List<Integer> channelSamples() {
    int alpha = alphaSample();
    return IntStream.range(0, samples()).filter(sample -> sample != alpha).boxed().toList();
  }

  /** Returns where each strip or tile starts. Some writers list tiles under the tags of strips. */
  long[] offsets() {
    return Arrays.stream(either(TIFF.TAG_TILE_OFFSETS, TIFF.TAG_STRIP_OFFSETS))
        .map(offset -> offset + shift)
        .toArray();
  }

  long[] lengths() {
    return either(TIFF.TAG_TILE_BYTE_COUNTS, TIFF.TAG_STRIP_BYTE_COUNTS);
  }

  /** Several codecs leave missing rows blank instead of failing. */
  void requireWithin(int fileBytes) throws EOFException {
    long[] offsets = offsets();
    long[] lengths = lengths();
    for (int i = 0; i < Math.min(offsets.length, lengths.length); i++) {
      if (offsets[i] + lengths[i] > fileBytes) {
        throw new EOFException();
      }
    }
  }

  /** Returns a tag's first text, or an empty one. */
  String text(int tag) {
    Entry entry = tags.getEntryById(tag);
    Object value = entry == null ? null : entry.getValue();
    if (value instanceof String[] several && several.length > 0) {
      return several[0];
    }
    return value instanceof String text ? text : "";
  }

  /** Returns a tag's first number. */
  int number(int tag, int fallback) {
    long[] numbers = numbers(tag);
    return numbers.length == 0 ? fallback : (int) Math.min(Integer.MAX_VALUE, numbers[0]);
  }

  long[] numbers(int tag) {
    Entry entry = tags.getEntryById(tag);
    Object value = entry == null ? null : entry.getValue();
    if (value instanceof Number number) {
      return new long[] {number.longValue()};
    }
    // A damaged tag may hold text, which counts as no number.
    boolean several = value != null && value.getClass().isArray();
    return IntStream.range(0, several ? Array.getLength(value) : 0)
        .mapToObj(i -> Array.get(value, i))
        .filter(Number.class::isInstance)
        .mapToLong(element -> ((Number) element).longValue())
        .toArray();
  }

  private long[] either(int tag, int otherTag) {
    return numbers(tags.getEntryById(tag) == null ? otherTag : tag);
  }
}
