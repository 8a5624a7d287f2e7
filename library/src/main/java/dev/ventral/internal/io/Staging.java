package dev.ventral.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A hidden folder for unfinished files, which is deleted with whatever is still in it. */
public final class Staging implements Closeable {
  private final PartialFile owner;
  private final boolean createdFolder;

  private Staging(Path target) throws IOException {
    createdFolder = !Files.exists(FileNames.folder(target));
    owner = PartialFile.beside(target, AtomicFile.SUFFIX);
    try {
      AtomicFile.sweep(target);
      Files.createDirectory(owner.folder());
    } catch (IOException e) {
      close();
      throw e;
    }
  }

  /** Creates one beside {@code target}, so that its files reach that folder by renaming. */
  public static Staging beside(Path target) throws IOException {
    try {
      return new Staging(target);
    } catch (IOException e) {
      throw Failures.cannotWrite(target, e);
    }
  }

  /** Returns the path of a file inside. */
  public Path resolve(String name) {
    return owner.folder().resolve(name);
  }

  /** Deletes the folder, and the target's too if it was created for nothing. */
  @Override
  public void close() throws IOException {
    owner.close();
    try {
      if (createdFolder) {
        Files.deleteIfExists(FileNames.folder(owner.path()));
      }
    } catch (DirectoryNotEmptyException inUse) {
      // It holds the output, or another run's files.
    }
  }
}
