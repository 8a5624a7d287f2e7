package dev.ventral.image;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.util.function.Function;

class EncodedSource implements ImageSource {
  interface Bytes {
    byte[] get() throws IOException;
  }

  private final String name;
  private final Bytes bytes;

  EncodedSource(String name, Bytes bytes) {
    this.name = name;
    this.bytes = bytes;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public <T> T read(Function<Image, T> use) throws IOException {
    BufferedImage image =
        javax.imageio.ImageIO.read(
            new javax.imageio.stream.MemoryCacheImageInputStream(
                new java.io.ByteArrayInputStream(bytes.get())));
    if (image == null) {
      throw new IOException("not an image");
    }
    return use.apply(Image.of(image));
  }

  @Override
  public String digest() throws IOException {
    return java.util.UUID.nameUUIDFromBytes(bytes.get()).toString().replace("-", "");
  }
}
