package dev.ventral.internal.io;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;

/**
 * A file that is written beside its target, flushed to the disk and renamed into place. Until
 * {@link #commit}, the target is as it was, whatever happens to the process or the disk.
 */
public final class AtomicFile implements Closeable {
  static final String SUFFIX = ".part";

  private final Path target;
  private final PartialFile partial;
  private final FileChannel channel;
  private final OutputStream stream = new BufferedOutputStream(new ChannelStream(), 1 << 16);

  private AtomicFile(Path target, Path neighbour) throws IOException {
    this.target = target;
    partial = PartialFile.beside(neighbour, SUFFIX);
    channel = partial.channel();
  }

  /** Starts a replacement for {@code target}, or for the file that it links to. */
  public static AtomicFile create(Path target) throws IOException {
    boolean exists = Files.exists(target);
    if (exists && !Files.isRegularFile(target)) {
      throw new IllegalArgumentException(
          "%s is %s; name a file to write"
              .formatted(
                  FileNames.text(target),
                  Files.isDirectory(target) ? "a folder" : "a device or a pipe"));
    }
    try {
      Path real = exists && Files.isSymbolicLink(target) ? target.toRealPath() : target;
      return new AtomicFile(real, real);
    } catch (IOException e) {
      throw Failures.cannotWrite(target, e);
    }
  }

  /** Replaces {@code target} with what {@code content} writes, or leaves it as it was. */
  public static void write(Path target, IoConsumer<OutputStream> content) throws IOException {
    try (AtomicFile file = create(target)) {
      content.accept(file.stream);
      file.commit();
    }
  }

  /**
   * Writes without waiting for the disk, for content that carries its own checksum.
   *
   * @param neighbour a path beside which the unfinished file lies, so that one {@link #sweep} finds
   *     those of many targets
   */
  public static void writeUnsynced(Path target, Path neighbour, IoConsumer<OutputStream> content)
      throws IOException {
    createFolder(FileNames.folder(target));
    try (AtomicFile file = new AtomicFile(target, neighbour)) {
      content.accept(file.stream);
      file.stream.flush();
      rename(file.partial.path(), target);
    }
  }

  /** Removes the unfinished files that killed runs left beside a path. */
  public static void sweep(Path target) {
    PartialFile.sweep(target, SUFFIX);
  }

  /**
   * Refuses, before any work is done, a target that could not be written afterwards. Creates its
   * folder, and removes what killed runs left there.
   */
  public static void checkWritable(Path target) throws IOException {
    try (AtomicFile probe = create(target)) {
      sweep(probe.target);
    }
  }

  /** Returns the buffered stream of the content. Closing it only flushes it. */
  public OutputStream stream() {
    return stream;
  }

  /** Replaces the first bytes, for a header that is known only at the end. */
  public void rewriteStart(byte[] header) throws IOException {
    stream.flush();
    long end = channel.position();
    channel.position(0);
    stream.write(header);
    stream.flush();
    channel.position(end);
  }

  /** Puts the file in its target's place. */
  public void commit() throws IOException {
    finish();
    rename(partial.path(), target);
  }

  /**
   * Puts this file and the one that describes its rows in place, so that neither is ever seen
   * beside the other's older version. No call renames two files at once, so if the rows have
   * changed the older pair steps aside first, under the suffix {@code .previous}.
   */
  public void commitWith(AtomicFile index) throws IOException {
    finish();
    index.finish();
    List<Path> older = new ArrayList<>();
    if (!Files.exists(index.target) || Files.mismatch(index.partial.path(), index.target) >= 0) {
      for (Path file : List.of(target, index.target)) {
        if (Files.exists(file)) {
          older.add(stepAside(file));
        }
      }
    }
    rename(index.partial.path(), index.target);
    rename(partial.path(), target);
    for (Path file : older) {
      Files.delete(file);
    }
  }

  /** Discards the content, unless it was committed. */
  @Override
  public void close() throws IOException {
    partial.close();
  }

  /** Creates a folder with its parents. It may be a link to one, which JDK 17 would refuse. */
  public static void createFolder(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
  }

  private void finish() throws IOException {
    stream.flush();
    try {
      channel.force(true);
      PosixFileAttributeView older =
          Files.getFileAttributeView(target, PosixFileAttributeView.class);
      if (older != null && Files.exists(target)) {
        var permissions = older.readAttributes().permissions();
        if (!permissions.equals(Files.getPosixFilePermissions(partial.path()))) {
          Files.setPosixFilePermissions(partial.path(), permissions);
        }
      }
    } catch (IOException e) {
      throw Failures.cannotWrite(target, e);
    }
  }

  private static Path stepAside(Path file) throws IOException {
    Path aside = file;
    while (Files.exists(aside, LinkOption.NOFOLLOW_LINKS)) {
      aside = aside.resolveSibling(FileNames.path(FileNames.name(aside) + ".previous"));
    }
    rename(file, aside);
    return aside;
  }

  /** Renames in one step, replacing any file of that name. */
  public static void rename(Path from, Path to) throws IOException {
    try {
      Files.move(from, to, ATOMIC_MOVE);
    } catch (IOException e) {
      throw Failures.cannotWrite(to, e);
    }
  }

  private final class ChannelStream extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        for (ByteBuffer rest = ByteBuffer.wrap(bytes, offset, length); rest.hasRemaining(); ) {
          channel.write(rest);
        }
      } catch (IOException e) {
        throw Failures.cannotWrite(target, e);
      }
    }
  }
}
