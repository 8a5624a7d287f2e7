package dev.ventral.internal.image;

import dev.ventral.internal.image.Bands.Band;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One plane of a TIFF file, whose channels lie in one page or in several. */
final class TiffPlane {
  private final ByteBuffer file;
  private final List<TiffPage> pages;
  private final TiffPage first;
  private final Map<Integer, TiffSamples> samples = new HashMap<>();
  private final Map<Integer, Planes> colours = new HashMap<>();

  TiffPlane(ByteBuffer file, List<TiffPage> pages) {
    this.file = file;
    this.pages = pages;
    first = pages.get(0);
  }

  TiffPage firstPage() {
    return first;
  }

  int channels() {
    return pages.size() * channelsOfAPage();
  }

  /** An eight-bit page that calls itself RGB may carry one byte of padding. */
  boolean hasEvidentColours() {
    if (isOrdinary()) {
      return !first.isGray() || channels() == 1;
    }
    boolean mayBePadded =
        pages.size() == 1 && first.photometric() == TiffPage.RGB && !first.type().isWide();
    return channels() <= (mayBePadded ? 4 : 3);
  }

  /** Returns whether the plane is one page that is left to TwelveMonkeys. */
  boolean isOrdinary() {
    return pages.size() == 1 && !needsSamples(first);
  }

  /** Returns the heap that three channels may take. */
  long bytes() throws IOException {
    if (needsSamples(first)) {
      return samples(0).bytes() * Math.min(3, pages.size());
    }
    try (Picture page = new TiffColours(file, first)) {
      return page.bytes() * Math.min(3, pages.size());
    }
  }

  void requireWhole() throws IOException {
    for (int i = 0; i < pages.size(); i++) {
      TiffPage page = pages.get(i);
      if (page.width() != first.width()
          || page.height() != first.height()
          || page.samples() != first.samples()
          || !page.type().equals(first.type())) {
        throw new IOException("its channels differ in size or depth");
      }
      page.requireWithin(file.limit());
      if (needsSamples(page)) {
        samples(i).requireWhole();
      }
    }
  }

  /** Decodes the first three channels, over the nominal range of their type. */
  Pixels pixels() throws IOException {
    if (isOrdinary()) {
      return colours(0).pixels();
    }
    Bands bands = bands(IntStream.range(0, Math.min(3, channels())).boxed().toList());
    return bands.pixels(bands.type().nominal());
  }

  /** Decodes some channels, which are counted from 0. */
  Bands bands(List<Integer> channels) throws IOException {
    List<Bands> parts = new ArrayList<>();
    for (int channel : channels) {
      int page = channel / channelsOfAPage();
      int band = channel % channelsOfAPage();
      if (needsSamples(pages.get(page))) {
        parts.add(samples(page).bands(List.of(band)));
      } else if (band < colours(page).channels(0)) {
        parts.add(colours(page).bands(0, List.of(band)));
      } else {
        throw new IOException("its extra channels need Deflate, LZW, PackBits or no compression");
      }
    }
    List<Band> bands = parts.stream().map(part -> part.channels().get(0)).toList();
    return parts.get(0).withChannels(bands);
  }

  private int channelsOfAPage() {
    return isMeasurement(first) ? first.channelSamples().size() : 3;
  }

  /** Where pages are channels, a palette only tints one for display. */
  private boolean isMeasurement(TiffPage page) {
    return page.isGray()
        || page.photometric() == TiffPage.RGB
        || (page.photometric() == TiffPage.PALETTE && pages.size() > 1);
  }

  private boolean needsSamples(TiffPage page) {
    int usualChannels = page.photometric() == TiffPage.RGB ? 3 : 1;
    return isMeasurement(page)
        && TiffSamples.canRead(page)
        && (page.type().isWide()
            || pages.size() > 1
            || page.shift() > 0
            || page.channelSamples().size() != usualChannels
            || (page.photometric() == TiffPage.WHITE_IS_ZERO && page.samples() > 1));
  }

  private synchronized TiffSamples samples(int page) {
    return samples.computeIfAbsent(page, key -> new TiffSamples(file, pages.get(page)));
  }

  private synchronized Planes colours(int page) throws IOException {
    Planes decoded = colours.get(page);
    if (decoded == null) {
      try (Picture picture = new TiffColours(file, pages.get(page))) {
        decoded = picture.decode();
      }
      colours.put(page, decoded);
    }
    return decoded;
  }
}
