package dev.ventral.internal.dataset;

import dev.ventral.dataset.CsvWriter;
import dev.ventral.dataset.Dataset;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The list that says which image each row or file of an output came from. */
final class RowIndex {
  private record Row(Dataset.Entry entry, List<String> more) {}

  private final Path target;
  private final List<String> moreColumns;
  private final List<Row> rows = new ArrayList<>();

  /** Starts a list whose columns are {@code path}, {@code label} and any more. */
  RowIndex(Path target, String... moreColumns) {
    this.target = target;
    this.moreColumns = List.of(moreColumns);
  }

  void add(Dataset.Entry entry, String... more) {
    rows.add(new Row(entry, List.of(more)));
  }

  int size() {
    return rows.size();
  }

  void writeTo(OutputStream out) throws IOException {
    Path folder = FileNames.folder(target).toRealPath();
    Path workingFolder = Path.of("").toRealPath();
    CsvWriter csv = new CsvWriter(new OutputStreamWriter(out, StandardCharsets.UTF_8));
    csv.row(cells("path", "label", moreColumns));
    for (Row row : rows) {
      Dataset.Entry entry = row.entry();
      String path =
          entry
              .image()
              .file()
              .map(file -> from(folder, workingFolder, file) + entry.image().placeInFile())
              .orElseGet(entry.image()::name);
      csv.row(cells(path, entry.label(), row.more()));
    }
    csv.flush();
  }

  private static String from(Path folder, Path workingFolder, Path image) {
    if (image.isAbsolute() || !Objects.equals(folder.getRoot(), workingFolder.getRoot())) {
      return FileNames.text(image.toAbsolutePath());
    }
    // Past a link, ".." leads somewhere else, so a path with one in its middle is left as it is.
    return FileNames.text(
        image.getNameCount() - image.normalize().getNameCount() < 2
            ? folder.relativize(workingFolder.resolve(image).normalize())
            : folder.relativize(workingFolder).resolve(image));
  }

  private static Object[] cells(String path, @Nullable String label, List<String> more) {
    return Stream.concat(Stream.of(path, label), more.stream()).toArray();
  }
}
