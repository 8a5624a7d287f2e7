package dev.ventral.image;

import java.util.function.Function;

/** An image that needs no decoding. */
record DecodedSource(String name, Image image) implements ImageSource {
  @Override
  public <T> T read(Function<Image, T> use) {
    return use.apply(image);
  }

  @Override
  public String digest() {
    return image.digest();
  }
}
