package dev.ventral.internal.spark;

import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The image of one row, which remembers why it could not be read. */
final class RowImage implements ImageSource {
  private final String name;
  private final byte @Nullable [] content;
  private volatile @Nullable String failure;

  RowImage(String name, byte @Nullable [] content) {
    this.name = name;
    this.content = content;
  }

  /** Returns why reading failed, or null if it has not. */
  @Nullable String failure() {
    return failure;
  }

  /** Decodes the image, and returns why that failed or else null. */
  @Nullable String check() {
    try {
      read(Image::width);
      return null;
    } catch (IOException e) {
      return failure;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public <T> T read(Function<Image, T> use) throws IOException {
    try {
      return source().read(use);
    } catch (IOException e) {
      failure = String.valueOf(e.getMessage());
      throw e;
    } catch (UncheckedIOException refused) {
      failure = String.valueOf(Objects.requireNonNull(refused.getCause()).getMessage());
      throw refused;
    }
  }

  @Override
  public String digest() throws IOException {
    return source().digest();
  }

  @Override
  public boolean hasWideSamples() throws IOException {
    return source().hasWideSamples();
  }

  private ImageSource source() throws IOException {
    if (content == null) {
      throw new IOException("its content is null");
    }
    return ImageSource.of(name, content);
  }
}
