package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.CsvReader.Row;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a list, below any titles.
 *
 * @param header the row of column names, if there is one
 * @param rows at least one
 */
record ListTable(Path file, @Nullable Row header, List<Row> rows) {
  private static final int MAX_HEADINGS = 100;

  /** Reads a list, and finds its header. */
  static ListTable read(Path file, ListedPaths paths) throws IOException {
    List<Row> all = new ArrayList<>();
    try (CsvReader reader = CsvReader.open(file, row -> fit(row, paths))) {
      for (Row row; (row = reader.next()) != null; ) {
        all.add(row);
      }
    }
    if (all.isEmpty()) {
      throw new IllegalArgumentException(FileNames.text(file) + " is empty; list one image a row");
    }
    int firstImage = firstImage(all.subList(0, Math.min(all.size(), MAX_HEADINGS)), paths);
    int at = header(all, firstImage);
    if (at < 0) {
      return new ListTable(file, null, all.subList(Math.max(firstImage, 0), all.size()));
    }
    Row header = all.get(at);
    List<Row> rows = new ArrayList<>(all.subList(at + 1, all.size()));
    rows.removeIf(row -> row.cells().equals(header.cells())); // Lists joined end to end repeat it.
    if (rows.isEmpty()) {
      throw CsvReader.error(file, header.line(), "no images follow the header");
    }
    rows.forEach(row -> checkWidth(file, row, header));
    return new ListTable(file, header, rows);
  }

  /** Returns the table with only the rows whose indices pass a test. */
  ListTable only(IntPredicate test) {
    return new ListTable(
        file, header, IntStream.range(0, rows.size()).filter(test).mapToObj(rows::get).toList());
  }

  /** Returns the indices of the columns that pass a test. */
  List<Integer> columns(Predicate<Integer> test) {
    int width =
        Math.max(
            header == null ? 0 : header.width(),
            rows.stream().mapToInt(Row::width).max().orElse(0));
    return IntStream.range(0, width).boxed().filter(test).toList();
  }

  /** Returns the cells of a column. */
  List<String> cells(int column) {
    return rows.stream().map(row -> row.cell(column)).toList();
  }

  /** Returns the name of a column, which may be empty. */
  String name(int column) {
    return header == null ? "" : header.cell(column);
  }

  /** Returns how a message, or the user, refers to a column: by its name, or else its number. */
  String title(int column) {
    return name(column).isEmpty() ? Integer.toString(column + 1) : name(column);
  }

  /** Lists some columns for a message. */
  String quote(List<Integer> columns) {
    return CsvReader.quote(columns.stream().map(this::title).toList());
  }

  /** Returns an error about the list's columns. */
  IllegalArgumentException error(String problem) {
    return CsvReader.error(file, (header == null ? rows.get(0) : header).line(), problem);
  }

  /** Returns the index of the first row that names an image, or -1. */
  private static int firstImage(List<Row> rows, ListedPaths paths) {
    boolean extensions = rows.stream().anyMatch(row -> row.has(Format::isImageName));
    Predicate<Row> namesImage =
        extensions
            ? row -> row.has(Format::isImageName)
            : row -> !row.has(ColumnNames::isOfImages) && row.has(paths::namesFile);
    return IntStream.range(0, rows.size())
        .filter(i -> namesImage.test(rows.get(i)))
        .findFirst()
        .orElse(-1);
  }

  /** Returns the index of the row with the most telling names, or else one just above the data. */
  private static int header(List<Row> rows, int firstImage) {
    int header = -1;
    int best = 1;
    for (int i = 0; i < (firstImage < 0 ? Math.min(rows.size(), MAX_HEADINGS) : firstImage); i++) {
      Row row = rows.get(i);
      boolean title = row.width() == 1 && firstImage >= 0 && rows.get(firstImage).width() > 1;
      int score =
          (row.has(ColumnNames::isOfImages) ? 2 : 0) + (row.has(ColumnNames::isOfLabels) ? 1 : 0);
      if (score >= best && !(title && !ColumnNames.isOfPaths(row.cell(0)))) {
        header = i;
        best = score;
      }
    }
    boolean fullRowAbove =
        firstImage > 0
            && rows.get(firstImage - 1).width() >= Math.max(2, rows.get(firstImage).width());
    if (header >= 0 || !fullRowAbove) {
      return header;
    }
    // Rows of ids whose files are missing may lie between.
    int first = firstImage - 1;
    while (first > 0
        && !rows.get(firstImage).has(Format::isImageName)
        && rows.get(first - 1).width() == rows.get(first).width()) {
      first--;
    }
    return first;
  }

  private static int fit(Row row, ListedPaths paths) {
    if (row.has(cell -> Format.isImageName(cell) && paths.isPath(cell))) {
      return 4;
    }
    if (row.width() > 1 && row.has(ColumnNames::isOfImages)) {
      return 3;
    }
    return row.has(CsvReader::holdsSeparator) ? 0 : row.has(Format::isImageName) ? 2 : 1;
  }

  private static void checkWidth(Path file, Row row, Row header) {
    if (row.width() > header.width() && row.fields() > header.fields()) {
      throw CsvReader.error(
          file,
          row.line(),
          "%d cells under %d column names; put quotes round a name that holds a separator"
              .formatted(row.width(), header.width()));
    }
  }
}
