package dev.ventral.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;

/** A hidden folder for unfinished files, which is deleted with whatever is still in it. */
public final class Staging implements Closeable {
  private final Path path;
  private final @Nullable Path createdFolder;

  private Staging(Path path, @Nullable Path createdFolder) {
    this.path = path;
    this.createdFolder = createdFolder;
  }

  /** Creates one beside {@code target}, so that its files reach that folder by renaming. */
  public static Staging beside(Path target) throws IOException {
    Path folder = FileNames.folder(target);
    boolean isNew = !Files.exists(folder);
    try {
      AtomicFile.createFolder(folder);
      Partials.sweep(target);
      return new Staging(Files.createDirectory(Partials.beside(target)), isNew ? folder : null);
    } catch (IOException e) {
      throw Failures.cannotWrite(target, e);
    }
  }

  /** Returns the path of a file inside. */
  public Path resolve(String name) {
    return path.resolve(name);
  }

  /** Deletes the folder, and the target's too if it was created for nothing. */
  @Override
  public void close() throws IOException {
    PathUtils.deleteDirectory(path);
    if (createdFolder != null && PathUtils.isEmptyDirectory(createdFolder)) {
      Files.delete(createdFolder);
    }
  }
}
