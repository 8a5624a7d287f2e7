package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.CompoundDirectory;
import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import com.twelvemonkeys.imageio.metadata.tiff.TIFFReader;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/** A TIFF file. Its first plane is decoded at once, and any other when it is asked for. */
final class TiffPicture implements Picture {
  private final ByteBuffer file;
  private final TiffPage firstInFile;
  private final List<List<TiffPage>> planes;
  private final TiffPlane first;

  TiffPicture(ByteBuffer file) throws IOException {
    this.file = file;
    var directories = (CompoundDirectory) new TIFFReader().read(new BufferStream(file));
    if (directories.directoryCount() == 0) {
      throw new EOFException();
    }
    List<TiffPage> pages =
        IntStream.range(0, directories.directoryCount())
            .mapToObj(index -> new TiffPage(index, directories.getDirectory(index), 0, false))
            .toList();
    firstInFile = pages.get(0);
    planes = TiffStack.planes(pages, file.limit());
    first = new TiffPlane(file, planes.get(0));
  }

  @Override
  public int width() {
    return first.firstPage().width();
  }

  @Override
  public int height() {
    return first.firstPage().height();
  }

  @Override
  public long bytes() throws IOException {
    // Beside the first plane, a stack holds the chosen one, or up to three that serve as channels.
    return first.bytes() * Math.min(first.channels() == 1 ? 4 : 2, planes.size());
  }

  @Override
  public Orientation orientation() {
    return Orientation.ofExif(first.firstPage().number(TIFF.TAG_ORIENTATION, 1));
  }

  @Override
  public boolean isWide() {
    return planes.stream().anyMatch(plane -> plane.get(0).type().isWide());
  }

  @Override
  public void requireWhole() throws IOException {
    first.requireWhole();
  }

  @Override
  public Planes decode() throws IOException {
    if (first.isOrdinary()
        || !first.firstPage().hasDoubtfulAlpha()
        || first.bands(List.of(0)).hasPlausibleAlpha()) {
      return new Decoded(planes, first);
    }
    List<List<TiffPage>> multiband =
        planes.stream()
            .map(plane -> plane.stream().map(TiffPage::withAlphaAsChannel).toList())
            .toList();
    return new Decoded(multiband, new TiffPlane(file, multiband.get(0)));
  }

  private final class Decoded implements Planes {
    private final List<List<TiffPage>> pagesByPlane;
    private final TiffPlane firstPlane;
    private final Pixels pixels;

    Decoded(List<List<TiffPage>> pagesByPlane, TiffPlane firstPlane) throws IOException {
      this.pagesByPlane = pagesByPlane;
      this.firstPlane = firstPlane;
      this.pixels = firstPlane.pixels();
    }

    @Override
    public Pixels pixels() {
      return pixels;
    }

    @Override
    public Pixels firstPage() throws IOException {
      if (first.isOrdinary() && first.firstPage().index() == 0) {
        return pixels;
      }
      return Decoder.guard(
          Format.TIFF,
          () -> {
            try (Picture page = new TiffColours(file, firstInFile)) {
              return page.decode().pixels();
            }
          });
    }

    @Override
    public boolean isWide() {
      return TiffPicture.this.isWide();
    }

    @Override
    public int count() {
      return planes.size();
    }

    @Override
    public int channels(int plane) {
      return plane(plane).channels();
    }

    @Override
    public boolean hasEvidentColours(int plane) {
      return plane(plane).hasEvidentColours();
    }

    @Override
    public Bands bands(int index, List<Integer> channels) throws IOException {
      TiffPlane plane = plane(index);
      return Decoder.guard(
          Format.TIFF,
          () -> {
            if (index > 0) {
              plane.requireWhole();
            }
            return plane.bands(channels);
          });
    }

    private TiffPlane plane(int index) {
      return index == 0 ? firstPlane : new TiffPlane(file, pagesByPlane.get(index));
    }
  }
}
