package dev.ventral.internal.io.matlab;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Reads a MAT-file of version 5 to 7, or 7.3 (HDF5). */
public final class MatlabFile {
  /** Version 7.3 puts HDF5's signature after a header of this length. */
  private static final int HEADER = 512;

  private MatlabFile() {}

  /** Returns whether a file that starts with these bytes, at least 10, says it is a MAT-file. */
  public static boolean hasSignature(byte[] start) {
    return new String(start, StandardCharsets.ISO_8859_1).matches("(?s)MATLAB [57]\\.\\d.*");
  }

  /**
   * Returns every variable by name, held on the heap.
   *
   * @throws IllegalArgumentException if the file is damaged, or is no such file
   * @throws EngineException.OutOfMemory if it is sound but does not fit the heap
   */
  public static Map<String, MatlabValue> read(Path file) throws IOException {
    String start;
    try (InputStream in = Files.newInputStream(file)) {
      start = new String(in.readNBytes(HEADER + 4), StandardCharsets.ISO_8859_1);
    }
    try {
      return start.startsWith("HDF", HEADER + 1) ? Version73.read(file) : Version5.read(file);
    } catch (EngineException.OutOfMemory tooLarge) {
      throw tooLarge;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new IllegalArgumentException(
          "%s is damaged, or is not a whole MAT-file of version 5 to 7.3; copy it again, or save it with -v7"
              .formatted(FileNames.text(file)),
          e);
    }
  }
}
