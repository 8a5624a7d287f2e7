package dev.ventral.internal.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Puts failures into words that a user can act on. */
public final class Failures {
  private Failures() {}

  /** Returns what went wrong, without the name of the file that it happened to. */
  public static String reason(Throwable failure) {
    if (failure instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (failure instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (failure instanceof FileAlreadyExistsException exists) {
      return exists.getFile() + " is in the way";
    }
    String reason =
        failure instanceof FileSystemException system ? system.getReason() : failure.getMessage();
    return reason == null ? failure.getClass().getSimpleName() : reason;
  }

  /** Returns a failure to write that names the user's target, not the partial file beside it. */
  public static IOException cannotWrite(Path target, IOException cause) {
    return new IOException(
        "cannot write %s: %s".formatted(FileNames.text(target), reason(cause)), cause);
  }
}
