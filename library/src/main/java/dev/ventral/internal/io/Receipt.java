package dev.ventral.internal.io;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/**
 * The hidden record of the files that Ventral wrote for one output, in the format of {@code
 * sha256sum}. A file whose name the user did not choose is replaced or deleted only if it is on the
 * record with its present content. While a receipt is open, nobody else can open the output.
 */
public final class Receipt implements Closeable {
  private static final String LOCK = ".lock";
  private static final int LOCK_ATTEMPTS = 20;
  private static final int NAME_START = 66;

  /** A name that leads out of the folder is none of ours. */
  private static final Pattern LINE =
      Pattern.compile("\\p{XDigit}{64}  (?![/\\\\]|.*\\.\\.[/\\\\]).+");

  /** Puts files in place. */
  public interface Renaming {
    /** Does so. */
    void run() throws IOException;
  }

  private final Path index;
  private final Path file;
  private final PartialFile lock;
  private final Set<String> lines = new TreeSet<>();

  private Receipt(Path index, String kind) throws IOException {
    this.index = index;
    file = index.resolveSibling(".ventral-" + kind + ".sha256");
    try {
      lock = lock(index);
    } catch (IOException e) {
      throw Failures.cannotWrite(index, e);
    }
  }

  /**
   * Locks an output, and refuses it unless its index is absent or on the record.
   *
   * @param index the file that describes the output; the others are in or below its folder
   * @param kind tells this record from those of other outputs in the folder
   */
  public static Receipt open(Path index, String kind) throws IOException {
    Receipt receipt = new Receipt(index, kind);
    try {
      AtomicFile.checkWritable(index);
      if (Files.exists(receipt.file)) {
        AtomicFile.sweep(receipt.file);
        new String(Files.readAllBytes(receipt.file), StandardCharsets.UTF_8)
            .lines()
            .filter(LINE.asMatchPredicate())
            .forEach(receipt.lines::add);
      }
      receipt.requireOurs(FileNames.name(index));
      return receipt;
    } catch (IOException | RuntimeException e) {
      receipt.close();
      throw e;
    }
  }

  /** Refuses the output if any of its files has been changed since it was written. */
  public void requireUnchanged() throws IOException {
    for (String line : lines) {
      requireOurs(line.substring(NAME_START));
    }
  }

  /** Refuses a name under which there is a file that is not on the record. */
  public void requireOurs(String name) throws IOException {
    if (Files.exists(resolve(name)) && !isOurs(name)) {
      boolean changed = lines.stream().anyMatch(line -> line.substring(NAME_START).equals(name));
      throw new IllegalArgumentException(
          "%s would be overwritten, but %s; move or delete it, or choose another folder or name for the output"
              .formatted(
                  FileNames.text(resolve(name)),
                  changed
                      ? "it has been changed since Ventral wrote it"
                      : "nothing shows that this command wrote it"));
    }
  }

  /**
   * Replaces the older output, and deletes those of its files that the new one lacks.
   *
   * @param digests the SHA-256 of each new file, by name
   */
  public void replace(Map<String, byte[]> digests, Renaming renaming) throws IOException {
    Set<String> newer = new TreeSet<>();
    for (Map.Entry<String, byte[]> entry : digests.entrySet()) {
      requireOurs(entry.getKey()); // Again, since the work may have taken hours.
      newer.add(line(entry.getValue(), entry.getKey()));
    }
    // Both outputs are on the record meanwhile, so that a run killed here can be repeated.
    lines.addAll(newer);
    save();
    renaming.run();
    for (String line : lines) {
      String name = line.substring(NAME_START);
      if (!digests.containsKey(name) && isOurs(name)) {
        Files.delete(resolve(name));
      }
    }
    if (lines.retainAll(newer)) {
      save();
    }
  }

  /** Returns the path of one of the output's files. */
  public Path resolve(String name) {
    return index.resolveSibling(FileNames.path(name));
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  /**
   * Each contender makes a lock file of its own and then looks for others, so two cannot both miss
   * each other. If both give way, the random pause lets one of them win.
   */
  private static PartialFile lock(Path index) throws IOException {
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
      PartialFile mine = PartialFile.beside(index, LOCK);
      if (PartialFile.sweep(index, LOCK) <= 1) {
        return mine;
      }
      mine.close();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextInt(50)));
    }
    throw new IllegalArgumentException(
        "another run is writing %s; wait for it, or choose another folder or name for the output"
            .formatted(FileNames.text(index)));
  }

  private boolean isOurs(String name) throws IOException {
    if (lines.isEmpty() || !Files.isRegularFile(resolve(name))) {
      return false;
    }
    try (InputStream in = Files.newInputStream(resolve(name))) {
      return lines.contains(line(DigestUtils.sha256(in), name));
    }
  }

  private void save() throws IOException {
    byte[] text = (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8);
    AtomicFile.write(file, out -> out.write(text));
  }

  private static String line(byte[] digest, String name) {
    return HexFormat.of().formatHex(digest) + "  " + name;
  }
}
