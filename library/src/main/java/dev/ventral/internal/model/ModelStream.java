package dev.ventral.internal.model;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a model that is not in a file. */
public final class ModelStream {
  private ModelStream() {}

  /** Reads the stream to its end, and leaves it open. */
  public static ModelFile.Contents read(InputStream in) throws IOException {
    // A zip's directory is at its end, so the reader needs random access.
    Path copy = Files.createTempFile("ventral", ".ventral");
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      return ModelFile.read(copy);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          String.valueOf(e.getMessage()).replace(copy.toString(), "<stream>"), e.getCause());
    } finally {
      Files.delete(copy);
    }
  }
}
