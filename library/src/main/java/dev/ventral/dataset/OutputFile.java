package dev.ventral.dataset;

import dev.ventral.internal.io.AtomicFile;
import java.io.IOException;
import java.nio.file.Path;

/** Writes a file as Ventral writes its own: whole, or not at all. */
public final class OutputFile {
  private OutputFile() {}

  /** Replaces a file. If this fails, or the process is killed, the older file is as it was. */
  public static void write(Path target, OutputFolder.Content content) throws IOException {
    AtomicFile.sweep(target);
    AtomicFile.write(target, content::writeTo);
  }
}
