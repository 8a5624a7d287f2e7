package dev.ventral.image;

import dev.ventral.internal.image.NpyStack;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A named picture that is decoded only when it is needed.
 *
 * <p>Sources are safe for several threads. One that cannot be read throws an {@link IOException}
 * whose message is the reason alone, without the name.
 */
public interface ImageSource {
  /** Returns a source that reads a file, in whichever format its content shows. */
  static ImageSource of(Path file) {
    return new FileSource(file);
  }

  /** Returns a source that decodes the bytes of an image file. They are not copied. */
  static ImageSource of(String name, byte[] encoded) {
    return new BytesSource(name, encoded);
  }

  /** Returns a source of an AWT image. */
  static ImageSource of(String name, BufferedImage image) {
    return of(name, Image.of(image));
  }

  /** Returns a source of an image that is already decoded. */
  static ImageSource of(String name, Image image) {
    return new DecodedSource(name, image);
  }

  /**
   * Returns the images of a NumPy stack, in its own order, named as in {@code stack.npy[0]}. Only
   * its header is read now, so leave the file unchanged.
   *
   * @param file {@code [count, height, width]}, or the same with channels last or second, of any
   *     real type and in either order
   */
  static List<ImageSource> ofStack(Path file) throws IOException {
    NpyStack stack = NpyStack.open(file);
    return IntStream.range(0, stack.count())
        .<ImageSource>mapToObj(index -> new StackSource(file, stack, index))
        .toList();
  }

  /** Returns the name under which results and problems are reported; for a file, its path. */
  String name();

  /** Returns the file that the picture is read from, if there is one. */
  default Optional<Path> file() {
    return Optional.empty();
  }

  /**
   * Returns what follows the path of a file of many images to name this one, such as {@code [3]}.
   */
  default String placeInFile() {
    return "";
  }

  /**
   * Decodes the picture and returns what {@code use} makes of it.
   *
   * <p>The picture's memory is reserved until {@code use} returns, and other threads wait when the
   * heap is spoken for. So shrink the picture inside {@code use}, and keep only the result.
   */
  <T> T read(Function<Image, T> use) throws IOException;

  /**
   * Returns whether the picture stores more than 8 bits a sample, so that a model must measure its
   * range. Files answer from their headers. A source that wraps another should pass the call on.
   */
  default boolean hasWideSamples() throws IOException {
    return read(Image::hasWideSamples);
  }

  /** Returns a hexadecimal hash that changes whenever the picture does, whatever its name. */
  String digest() throws IOException;
}
