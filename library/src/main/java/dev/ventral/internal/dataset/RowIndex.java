package dev.ventral.internal.dataset;

import dev.ventral.dataset.CsvWriter;
import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.AtomicFile;
import dev.ventral.internal.io.FileNames;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the list that says which image each row or file of an output came from. */
public final class RowIndex implements Closeable {
  private final AtomicFile file;
  private final CsvWriter csv;
  private final Path folder;
  private final Path workingFolder = Path.of("").toRealPath();

  /** Starts a list whose columns are {@code path}, {@code label} and any more. */
  public RowIndex(Path target, String... moreColumns) throws IOException {
    file = AtomicFile.create(target);
    folder = FileNames.folder(target).toRealPath();
    csv = new CsvWriter(new OutputStreamWriter(file.stream(), StandardCharsets.UTF_8));
    row("path", "label", moreColumns);
  }

  /** Refuses to replace a table that does not begin as one of these does: it is the user's own. */
  public static void checkReplaceable(Path target, String... moreColumns) throws IOException {
    String header =
        String.join(
            ",", Stream.concat(Stream.of("path", "label"), Arrays.stream(moreColumns)).toList());
    if (Files.isRegularFile(target)
        && !new String(Format.start(target), StandardCharsets.UTF_8).startsWith(header + "\n")) {
      throw new IllegalArgumentException(
          "%s is not from an earlier output, and would be overwritten; move it, or choose another name for the output"
              .formatted(FileNames.text(target)));
    }
  }

  /** Adds a row. */
  public void add(Dataset.Entry entry, String... more) throws IOException {
    ImageSource image = entry.image();
    row(image.file().map(this::fromList).orElseGet(image::name), entry.label(), more);
  }

  /** Returns the complete file, for the caller to commit. */
  public AtomicFile finish() throws IOException {
    csv.flush();
    return file;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private String fromList(Path image) {
    if (image.isAbsolute() || !Objects.equals(folder.getRoot(), workingFolder.getRoot())) {
      return FileNames.text(image.toAbsolutePath());
    }
    // Past a link, ".." leads somewhere else, so a path with one in its middle is left as it is.
    return FileNames.text(
        image.getNameCount() - image.normalize().getNameCount() < 2
            ? folder.relativize(workingFolder.resolve(image).normalize())
            : folder.relativize(workingFolder).resolve(image));
  }

  private void row(String path, @Nullable String label, String... more) throws IOException {
    csv.row(Stream.concat(Stream.of(path, label), Arrays.stream(more)).toArray());
  }
}
