package dev.ventral.internal.image;

import java.io.IOException;
import java.util.List;

/** Everything that an image holds: one or more planes, each of the same size and channels. */
interface Planes {
  /** Returns the first plane's first three channels, over the nominal range of their type. */
  Pixels pixels();

  /** Returns what a model without ranges was trained on: the gray or RGB of a file's first page. */
  Pixels firstPage() throws IOException;

  SampleType type();

  int count();

  /** Returns the number of channels in a plane, without alpha. */
  int channels();

  /** Returns whether the first channels are the picture, so that nobody need choose among them. */
  default boolean hasEvidentColours() {
    return channels() <= 3;
  }

  /** Returns some channels of a plane, decoding them if need be. Both are counted from 0. */
  Bands bands(int plane, List<Integer> channels) throws IOException;

  /** Returns an image of one plane and at most 8 bits. */
  static Planes of(Pixels pixels) {
    return new Single(pixels, Bands.of(pixels));
  }

  /** An image of one plane, gray or RGB. */
  record Single(Pixels pixels, Bands stored) implements Planes {
    @Override
    public Pixels firstPage() {
      return pixels;
    }

    @Override
    public SampleType type() {
      return stored.type();
    }

    @Override
    public int count() {
      return 1;
    }

    @Override
    public int channels() {
      return stored.channels().size();
    }

    @Override
    public Bands bands(int plane, List<Integer> channels) {
      return stored.select(channels);
    }
  }
}
