package dev.ventral.image;

import dev.ventral.internal.image.StoredImage;
import java.io.IOException;
import java.util.function.Function;

/** An image that needs no decoding. */
record DecodedSource(String name, Image image) implements ImageSource {
  @Override
  public <T> T read(Function<Image, T> use) {
    return use.apply(image);
  }

  @Override
  public String digest() throws IOException {
    return StoredImage.behind(image).digest();
  }
}
