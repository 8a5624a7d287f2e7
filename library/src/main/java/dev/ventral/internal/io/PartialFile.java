package dev.ventral.internal.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.io.file.PathUtils;

/**
 * A hidden file beside a target, locked until it is closed. The system drops the locks of a process
 * that dies, which tells what a killed run left from what a live one is writing.
 */
record PartialFile(Path path, FileChannel channel) implements Closeable {
  /** Past any content, since on Windows a lock keeps readers out. */
  private static final long LOCKED_BYTE = Long.MAX_VALUE - 1;

  /** This process must not probe its own files: closing a second channel drops the lock. */
  private static final Set<String> OPEN_HERE = ConcurrentHashMap.newKeySet();

  /** Creates one, and the target's folder if need be. */
  static PartialFile beside(Path target, String suffix) throws IOException {
    for (int attempt = 0; ; attempt++) {
      Path path = target.resolveSibling(prefix(target) + UUID.randomUUID() + suffix);
      try {
        AtomicFile.createFolder(FileNames.folder(target));
        return create(path);
      } catch (NoSuchFileException sweptByAnotherRun) {
        if (attempt == 5) {
          throw sweptByAnotherRun;
        }
      }
    }
  }

  /** Deletes those of a target that killed runs left, and returns how many are in use. */
  static int sweep(Path target, String suffix) {
    int live = 0;
    try (DirectoryStream<Path> partials =
        Files.newDirectoryStream(FileNames.folder(target), prefix(target) + "*" + suffix)) {
      for (Path partial : partials) {
        live += OPEN_HERE.contains(FileNames.name(partial)) || survivesSweep(partial) ? 1 : 0;
      }
    } catch (IOException e) {
      log(target, e);
    }
    return live;
  }

  /** Returns where a folder may be made that is deleted with this file. */
  Path folder() {
    return folderOf(path);
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      delete(path);
    } finally {
      OPEN_HERE.remove(FileNames.name(path));
    }
  }

  private static PartialFile create(Path path) throws IOException {
    OPEN_HERE.add(FileNames.name(path));
    PartialFile file;
    try {
      file = new PartialFile(path, FileChannel.open(path, CREATE_NEW, WRITE));
    } catch (IOException e) {
      OPEN_HERE.remove(FileNames.name(path));
      throw e;
    }
    try {
      if (file.channel.tryLock(LOCKED_BYTE, 1, false) != null && Files.exists(path)) {
        return file;
      }
    } catch (IOException noLocksOnThisFileSystem) {
      log(path, noLocksOnThisFileSystem);
      return file;
    }
    file.close();
    throw new NoSuchFileException(FileNames.text(path));
  }

  private static boolean survivesSweep(Path partial) {
    try (FileChannel probe = FileChannel.open(partial)) {
      if (probe.tryLock(LOCKED_BYTE, 1, true) == null) {
        return true;
      }
      delete(partial);
    } catch (OverlappingFileLockException probedByAnotherThread) {
      return true;
    } catch (IOException e) {
      log(partial, e);
    }
    return false;
  }

  private static void delete(Path partial) throws IOException {
    if (Files.isDirectory(folderOf(partial))) {
      PathUtils.deleteDirectory(folderOf(partial));
    }
    Files.deleteIfExists(partial);
  }

  private static Path folderOf(Path partial) {
    return partial.resolveSibling(FileNames.name(partial) + ".files");
  }

  private static String prefix(Path target) {
    return ".ventral-" + Integer.toHexString(FileNames.name(target).hashCode()) + "-";
  }

  private static void log(Path path, IOException failure) {
    System.getLogger(PartialFile.class.getName())
        .log(System.Logger.Level.DEBUG, "could not lock or tidy " + path, failure);
  }
}
