package dev.ventral.dataset;

import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.Receipt;
import dev.ventral.internal.io.Staging;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.DigestOutputStream;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * Writes some files and an index of them into a folder, as one output.
 *
 * <p>An output has one writer at a time, in this process or any other. Until {@link #commit} the
 * older output is untouched. Only files that an output of the same kind wrote, and that nobody has
 * changed since, are replaced or deleted; any other file in the way is refused with an {@link
 * IllegalArgumentException}.
 */
public final class OutputFolder implements Closeable {
  /** What a file holds. */
  @FunctionalInterface
  public interface Content {
    /** Writes it to a stream, which need not be closed. */
    void writeTo(OutputStream out) throws IOException;
  }

  private final Path index;
  private final Staging staging;
  private final Receipt receipt;
  private final Map<String, byte[]> digests = new HashMap<>();

  private OutputFolder(Path index, String kind) throws IOException {
    this.index = index;
    staging = Staging.beside(index);
    try {
      receipt = Receipt.open(index, kind);
    } catch (IOException | RuntimeException e) {
      staging.close();
      throw e;
    }
  }

  /**
   * Starts an output.
   *
   * @param index the file that describes the others, and is put in place last
   * @param kind a word, such as {@code maps}, that tells this output from others in the folder
   */
  public static OutputFolder open(Path index, String kind) throws IOException {
    OutputFolder folder = new OutputFolder(index, kind);
    try {
      folder.receipt.requireUnchanged();
      return folder;
    } catch (IOException | RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** Refuses an index that {@link #open} would refuse, without reading the other files. */
  public static void check(Path index, String kind) throws IOException {
    new OutputFolder(index, kind).close();
  }

  /** Adds a file, by its path from the index's folder. */
  public void add(String name, Content content) throws IOException {
    receipt.requireOurs(name);
    try (FileChannel file =
        FileChannel.open(staged(name), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      digests.put(
          name, write(content, new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16)));
      file.force(true);
    } catch (IOException e) {
      throw Failures.cannotWrite(receipt.resolve(name), e);
    }
  }

  /** Writes the index, puts the output in place, and removes what is left of the older one. */
  public void commit(Content indexContent) throws IOException {
    try (AtomicFile file = AtomicFile.create(index)) {
      Map<String, byte[]> all = new HashMap<>(digests);
      all.put(FileNames.name(index), write(indexContent, file.stream()));
      receipt.replace(
          all,
          () -> {
            for (String name : digests.keySet()) {
              putInPlace(name);
            }
            file.commit();
          });
    }
  }

  /** Discards what was not committed, and lets the next writer in. */
  @Override
  public void close() throws IOException {
    try (staging) {
      receipt.close();
    }
  }

  private void putInPlace(String name) throws IOException {
    Path target = receipt.resolve(name);
    if (Files.exists(index) && Files.exists(target) && Files.mismatch(staged(name), target) >= 0) {
      Files.delete(index); // After a kill, it would describe a file that is no longer there.
    }
    AtomicFile.createFolder(FileNames.folder(target));
    AtomicFile.rename(staged(name), target);
  }

  private Path staged(String name) {
    return staging.resolve(Digest.of(name));
  }

  private static byte[] write(Content content, OutputStream out) throws IOException {
    DigestOutputStream hashed =
        new DigestOutputStream(CloseShieldOutputStream.wrap(out), Digest.sha256());
    content.writeTo(hashed);
    out.flush();
    return hashed.getMessageDigest().digest();
  }
}
