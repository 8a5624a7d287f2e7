package dev.ventral.internal.dataset;

import dev.ventral.dataset.Dataset;
import dev.ventral.dataset.OutputFolder;
import dev.ventral.engine.Array;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.NpzWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * Writes a folder of one {@code .npz} an image, and its index.
 *
 * <p>A file's name carries a checksum of its arrays, so a new run never alters a file that the
 * older index names, and replacing the index switches from one whole output to the other.
 */
public final class MapFolder implements Closeable {
  private static final String KIND = "maps";

  private final OutputFolder files;
  private final RowIndex index;

  /** Starts an output. */
  public MapFolder(Path folder) throws IOException {
    index = new RowIndex(index(folder), "file");
    files = OutputFolder.open(index(folder), KIND);
  }

  /** Returns the path of a folder's index. */
  public static Path index(Path folder) {
    return folder.resolve("index.csv");
  }

  /** Refuses a folder that cannot be written, or whose index is somebody else's file. */
  public static void check(Path folder) throws IOException {
    OutputFolder.check(index(folder), KIND);
  }

  /** Adds one image's arrays. */
  public void add(Dataset.Entry entry, Map<String, Array> parts) throws IOException {
    CRC32C checksum = new CRC32C();
    for (Array part : parts.values()) {
      Npy.write(part, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
    }
    String name = String.format(Locale.ROOT, "%06d-%08x.npz", index.size(), checksum.getValue());
    files.add(
        name,
        out -> {
          try (NpzWriter npz = new NpzWriter(out)) {
            for (Map.Entry<String, Array> part : parts.entrySet()) {
              Npy.write(part.getValue(), npz.array(part.getKey()));
            }
          }
        });
    index.add(entry, name);
  }

  /** Puts the output in place, removes the maps of older ones, and returns the number of images. */
  public long commit() throws IOException {
    files.commit(index::writeTo);
    return index.size();
  }

  @Override
  public void close() throws IOException {
    files.close();
  }
}
