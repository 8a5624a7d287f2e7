package dev.ventral.internal.image;

import java.io.IOException;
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
    return image.count() == 1 && channels.isEmpty() && image.hasEvidentColours();
  }

  /** Returns the chosen values. An image that is no stack is used whichever plane is asked for. */
  Bands from(Planes image) throws IOException {
    return image.bands(image.count() == 1 ? 0 : planeIndex(image.count()), channelIndices(image));
  }

  private int planeIndex(int count) throws IOException {
    if (plane.isEmpty()) {
      throw new IOException(
          "it is a stack of %d planes; choose one with the setting input.plane, as in --set input.plane=%d"
              .formatted(count, (count + 1) / 2));
    }
    if (plane.getAsInt() > count) {
      throw new IOException(
          "input.plane is %d, but it has only %d planes".formatted(plane.getAsInt(), count));
    }
    return plane.getAsInt() - 1;
  }

  private List<Integer> channelIndices(Planes image) throws IOException {
    int count = image.channels();
    if (channels.isEmpty()) {
      if (!image.hasEvidentColours()) {
        throw new IOException(
            "it has %d channels; choose up to three with the setting input.channels, as in --set input.channels=1,2,3"
                .formatted(count));
      }
      return IntStream.range(0, Math.min(count, 3)).boxed().toList();
    }
    for (int channel : channels) {
      if (channel > count) {
        throw new IOException(
            "input.channels asks for channel %d, but it has only %d".formatted(channel, count));
      }
    }
    return channels.stream().map(channel -> channel - 1).toList();
  }
}
