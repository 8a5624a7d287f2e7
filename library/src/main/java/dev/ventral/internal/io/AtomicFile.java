package dev.ventral.internal.io;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Writes a file beside its target and renames it into place. */
public final class AtomicFile {
  private AtomicFile() {}

  /** Replaces {@code target} with what {@code content} writes, or leaves it as it was. */
  public static void write(Path target, IoConsumer<OutputStream> content) throws IOException {
    checkWritable(target);
    Path partial = target.resolveSibling(".ventral-" + java.util.UUID.randomUUID() + ".part");
    try {
      try (OutputStream out = new java.io.BufferedOutputStream(Files.newOutputStream(partial))) {
        content.accept(out);
      }
      Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      Files.deleteIfExists(partial);
    }
  }

  /** Refuses, before any work is done, a target that could not be written afterwards. */
  public static void checkWritable(Path target) throws IOException {
    if (Files.isDirectory(target)) {
      throw new IllegalArgumentException(target + " is a folder; name a file to write");
    }
    Files.createDirectories(target.toAbsolutePath().getParent());
  }
}
