package dev.ventral.image;

import dev.ventral.internal.image.Decoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;

/** The content of an image file, in memory. */
final class BytesSource implements ImageSource {
  private final String name;
  private final byte[] content;

  BytesSource(String name, byte[] content) {
    this.name = name;
    this.content = content;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public <T> T read(Function<Image, T> use) throws IOException {
    return Decoder.read(ByteBuffer.wrap(content), name, use.compose(Image::new));
  }

  @Override
  public boolean hasWideSamples() throws IOException {
    return Decoder.isWide(ByteBuffer.wrap(content), name);
  }

  @Override
  public String digest() {
    return DigestUtils.sha256Hex(content);
  }
}
