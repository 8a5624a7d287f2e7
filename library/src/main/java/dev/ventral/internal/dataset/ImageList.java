package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.CsvReader.Row;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV list of paths and labels. */
final class ImageList {
  private static final Path WORKING_FOLDER = Path.of("");

  private ImageList() {}

  /** Returns whether a file of no telling name is a list, and not some stray text. */
  static boolean looksLikeOne(Path file) throws IOException {
    if (!Format.isText(Format.start(file))) {
      return false;
    }
    try (CsvReader reader = CsvReader.open(file, row -> fit(row, cell -> false))) {
      for (int i = 0; i < 5; i++) {
        Row row = reader.next();
        if (row != null && ListColumns.belongsToList(row)) {
          return true;
        }
      }
      return false;
    } catch (IllegalArgumentException notATable) {
      return false;
    }
  }

  /**
   * Adds the images in the order listed.
   *
   * @param root a folder of classes that paths may start from, and that gives any missing labels
   */
  static void addImages(Path file, @Nullable Path root, Listing listing) throws IOException {
    Path folder = Objects.requireNonNullElse(file.getParent(), WORKING_FOLDER);
    List<Path> bases = Stream.of(folder, root, WORKING_FOLDER).filter(Objects::nonNull).toList();
    Predicate<String> exists =
        cell -> bases.stream().anyMatch(base -> ListedPaths.find(base, cell) != null);
    List<Row> all = rows(file, exists);
    ListColumns columns = ListColumns.of(file, all, exists);
    List<Row> rows = new ArrayList<>(all.subList(columns.firstRow(), all.size()));
    if (columns.firstRow() > 0) { // Lists that were joined end to end repeat their header.
      rows.removeIf(row -> row.cells().equals(all.get(columns.firstRow() - 1).cells()));
    }
    if (rows.isEmpty()) {
      throw CsvReader.error(file, all.get(all.size() - 1).line(), "no images follow the header");
    }
    rows.forEach(row -> check(file, row, columns));
    Path base = base(file, bases, rows, columns.path());
    for (Row row : rows) {
      String cell = row.cell(columns.path());
      String label = columns.label() < 0 ? "" : row.cell(columns.label());
      Path image = ListedPaths.find(base, cell);
      if (image != null) {
        listing.add(image, label.isEmpty() ? classUnder(root, image) : label, true);
      } else if (cell.isEmpty()) {
        listing.skip(FileNames.text(file), "line %d has no path".formatted(row.line()));
      } else {
        listing.skip(
            cell, "no such file (line %d of %s)".formatted(row.line(), FileNames.text(file)));
      }
    }
  }

  private static List<Row> rows(Path file, Predicate<String> exists) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (CsvReader reader = CsvReader.open(file, row -> fit(row, exists))) {
      for (Row row; (row = reader.next()) != null; ) {
        rows.add(row);
      }
    }
    if (rows.isEmpty()) {
      throw new IllegalArgumentException(FileNames.text(file) + " is empty; list one image a row");
    }
    return rows;
  }

  private static int fit(Row row, Predicate<String> exists) {
    List<String> images = row.cells().stream().filter(Format::isImageName).toList();
    if (images.stream().anyMatch(exists)) {
      return 4;
    }
    return row.cells().stream().anyMatch(CsvReader::holdsSeparator) ? 0 : images.isEmpty() ? 1 : 2;
  }

  private static void check(Path file, Row row, ListColumns columns) {
    Row header = columns.header();
    if (header != null && row.width() > header.width() && row.fields() > header.fields()) {
      throw CsvReader.error(
          file,
          row.line(),
          "%d cells under %d column names; put quotes round a name that holds a separator"
              .formatted(row.width(), header.width()));
    }
  }

  private static @Nullable String classUnder(@Nullable Path root, Path image) {
    if (root == null) {
      return null;
    }
    Path top = root.toAbsolutePath().normalize();
    Path path = image.toAbsolutePath().normalize();
    return path.startsWith(top) && path.getNameCount() > top.getNameCount() + 1
        ? FileNames.text(path.getName(top.getNameCount()))
        : null;
  }

  /**
   * Returns the first folder from which any path is found. The last resort is the working folder,
   * which is what the paths in a saved copy of printed results start from.
   */
  private static Path base(Path file, List<Path> bases, List<Row> rows, int column) {
    for (Path base : bases) {
      if (rows.stream().anyMatch(row -> ListedPaths.find(base, row.cell(column)) != null)) {
        return base;
      }
    }
    throw CsvReader.error(
        file,
        rows.get(0).line(),
        "neither %s nor any other listed file exists; paths start from the list's folder"
            .formatted(CsvReader.quote(rows.get(0).cell(column))));
  }
}
