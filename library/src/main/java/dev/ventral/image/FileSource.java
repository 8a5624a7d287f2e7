package dev.ventral.image;

import dev.ventral.internal.image.Decoder;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.codec.digest.DigestUtils;

/** An image file. */
record FileSource(Path path) implements ImageSource {
  @Override
  public String name() {
    return FileNames.text(path);
  }

  @Override
  public Optional<Path> file() {
    return Optional.of(path);
  }

  @Override
  public <T> T read(Function<Image, T> use) throws IOException {
    return Decoder.read(path, use.compose(Image::new));
  }

  @Override
  public boolean hasWideSamples() throws IOException {
    return Decoder.isWide(path);
  }

  @Override
  public String digest() throws IOException {
    MessageDigest digest = DigestUtils.getSha256Digest();
    digest.update(Decoder.content(path));
    return HexFormat.of().formatHex(digest.digest());
  }
}
