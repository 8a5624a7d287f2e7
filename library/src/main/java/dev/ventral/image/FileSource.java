package dev.ventral.image;

import dev.ventral.internal.image.Decoder;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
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
    try (InputStream in = Files.newInputStream(Decoder.requireFile(path))) {
      MessageDigest digest = DigestUtils.getSha256Digest();
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest());
    } catch (IOException e) {
      throw new IOException(Failures.reason(e), e);
    }
  }
}
