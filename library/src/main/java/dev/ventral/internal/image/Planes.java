package dev.ventral.internal.image;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/** Everything that an image holds: one or more planes of one or more channels. */
interface Planes {
  /** Returns the first plane's first three channels, over the nominal range of their type. */
  Pixels pixels();

  /** Returns what a model without ranges was trained on: the gray or RGB of a file's first page. */
  Pixels firstPage() throws IOException;

  /** Returns whether any plane has more than 8 bits a sample. */
  boolean isWide();

  /** Returns whether the values come from an array of numbers, not from an image format. */
  default boolean isArray() {
    return false;
  }

  int count();

  /** Returns the number of channels in a plane, without alpha. */
  int channels(int plane);

  /** Returns whether the first channels are the picture, so that nobody need choose among them. */
  default boolean hasEvidentColours(int plane) {
    return channels(plane) <= 3;
  }

  /** Returns some channels of a plane, decoding them if need be. Both are counted from 0. */
  Bands bands(int plane, List<Integer> channels) throws IOException;

  /** Returns the values behind {@link #pixels}, which are already decoded. */
  default Bands firstColours() {
    try {
      return bands(0, IntStream.range(0, Math.min(3, channels(0))).boxed().toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns an image of one plane and at most 8 bits. */
  static Planes of(Pixels pixels) {
    return new Single(pixels, Bands.of(pixels));
  }

  /** Returns the one plane of an array, of any type and any number of channels. */
  static Planes ofArray(Bands stored) {
    List<Bands.Band> colours = stored.channels().stream().limit(3).toList();
    return new Single(stored.withChannels(colours).pixels(stored.type().nominal()), stored, true);
  }

  /** An image of one plane. */
  record Single(Pixels pixels, Bands stored, boolean isArray) implements Planes {
    Single(Pixels pixels, Bands stored) {
      this(pixels, stored, false);
    }

    @Override
    public Pixels firstPage() {
      return pixels;
    }

    @Override
    public boolean isWide() {
      return stored.type().isWide();
    }

    @Override
    public int count() {
      return 1;
    }

    @Override
    public int channels(int plane) {
      return stored.channels().size();
    }

    @Override
    public Bands bands(int plane, List<Integer> channels) {
      return stored.select(channels);
    }
  }
}
