package dev.ventral.internal.image;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Which plane of a stack and which channels make the picture. Both count from 1, as in ImageJ.
 *
 * @param channels one to three, or none to take all that an image has
 */
public record PlaneChoice(OptionalInt plane, List<Integer> channels) {
  /** Chooses nothing, which suits an image of one plane and up to three channels. */
  public static final PlaneChoice NONE = new PlaneChoice(OptionalInt.empty(), List.of());

  /** Returns whether the choice is what {@link Planes#pixels} shows. */
  boolean isEvident(Planes image) {
    return image.count() == 1 && channels.isEmpty() && image.hasEvidentColours(0);
  }

  /** Returns the chosen values. An image that is no stack is used whichever plane is asked for. */
  Bands from(Planes image) throws IOException {
    if (image.count() > 1 && plane.isEmpty() && channels.size() > 1 && image.channels(0) == 1) {
      return planesAsChannels(image);
    }
    int index = image.count() == 1 ? 0 : planeIndex(image.count());
    return image.bands(index, channelIndices(image, index));
  }

  /** Many programs save channels as pages, with nothing to tell them from the planes of a stack. */
  private Bands planesAsChannels(Planes image) throws IOException {
    List<Bands> chosen = new ArrayList<>();
    for (int index : indicesAmong(image.count())) {
      chosen.add(image.bands(index, List.of(0)));
    }
    Bands first = chosen.get(0);
    for (Bands other : chosen) {
      if (other.width() != first.width()
          || other.height() != first.height()
          || !other.type().equals(first.type())) {
        throw new IOException("the pages that input.channels asks for differ in size or depth");
      }
    }
    return first.withChannels(chosen.stream().map(one -> one.channels().get(0)).toList());
  }

  private int planeIndex(int count) throws IOException {
    if (plane.isEmpty()) {
      throw new IOException(
          ("it is a stack of %d planes; choose one with the setting input.plane, as in --set input.plane=%d"
                  + ", or take gray planes as colours with input.channels")
              .formatted(count, (count + 1) / 2));
    }
    if (plane.getAsInt() > count) {
      throw new IOException(
          "input.plane is %d, but it has only %d planes".formatted(plane.getAsInt(), count));
    }
    return plane.getAsInt() - 1;
  }

  private List<Integer> channelIndices(Planes image, int index) throws IOException {
    int count = image.channels(index);
    if (channels.isEmpty()) {
      if (!image.hasEvidentColours(index)) {
        throw new IOException(
            "it has %d channels; choose up to three with the setting input.channels, as in --set input.channels=1,2,3"
                .formatted(count));
      }
      return IntStream.range(0, Math.min(count, 3)).boxed().toList();
    }
    return indicesAmong(count);
  }

  private List<Integer> indicesAmong(int count) throws IOException {
    for (int channel : channels) {
      if (channel > count) {
        throw new IOException(
            "input.channels asks for channel %d, but it has only %d".formatted(channel, count));
      }
    }
    return channels.stream().map(channel -> channel - 1).toList();
  }
}
