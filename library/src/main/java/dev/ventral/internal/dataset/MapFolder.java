package dev.ventral.internal.dataset;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.NpzWriter;
import dev.ventral.internal.io.Staging;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;

/**
 * Writes a folder of one {@code .npz} an image, and its index.
 *
 * <p>A file's name carries a checksum of its content, so a new run never alters a file that the
 * older index names, and replacing the index switches from one whole output to the other.
 */
public final class MapFolder implements Closeable {
  private static final Pattern MAP_NAME = Pattern.compile("\\d{6,}-[0-9a-f]{8}\\.npz");

  private final Path folder;
  private final Staging staging;
  private final RowIndex index;
  private final Set<String> names = new HashSet<>();

  /** Starts an output. */
  public MapFolder(Path folder) throws IOException {
    this.folder = folder;
    staging = Staging.beside(index(folder));
    index = new RowIndex(index(folder), "file");
  }

  /** Returns the path of a folder's index. */
  public static Path index(Path folder) {
    return folder.resolve("index.csv");
  }

  /** Refuses a folder that cannot be written, or whose index is somebody else's file. */
  public static void check(Path folder) throws IOException {
    Staging.beside(index(folder)).close();
    RowIndex.checkReplaceable(index(folder), "file");
  }

  /** Adds one image's arrays. */
  public void add(Dataset.Entry entry, Map<String, Array> parts) throws IOException {
    CRC32C checksum = new CRC32C();
    Path next = staging.resolve("next");
    try (FileChannel file =
        FileChannel.open(next, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      OutputStream out = new BufferedOutputStream(Channels.newOutputStream(file), 1 << 16);
      try (NpzWriter npz =
          new NpzWriter(new CheckedOutputStream(CloseShieldOutputStream.wrap(out), checksum))) {
        for (Map.Entry<String, Array> part : parts.entrySet()) {
          Npy.write(part.getValue(), npz.array(part.getKey()));
        }
      }
      out.flush();
      file.force(true);
    } catch (IOException e) {
      throw Failures.cannotWrite(folder, e);
    }
    String name = String.format(Locale.ROOT, "%06d-%08x.npz", names.size(), checksum.getValue());
    Files.move(next, staging.resolve(name));
    names.add(name);
    index.add(entry, name);
  }

  /** Puts the output in place, removes the maps of older ones, and returns the number of images. */
  public long commit() throws IOException {
    AtomicFile finished = index.finish();
    for (String name : names) {
      Files.move(staging.resolve(name), folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
    }
    finished.commit();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        String name = FileNames.name(file);
        if (MAP_NAME.matcher(name).matches() && !names.contains(name)) {
          Files.deleteIfExists(file);
        }
      }
    }
    return names.size();
  }

  @Override
  public void close() throws IOException {
    try (staging) {
      index.close();
    }
  }
}
