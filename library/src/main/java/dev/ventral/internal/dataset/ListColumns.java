package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.CsvReader.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where the paths and labels of a list are.
 *
 * @param firstRow the index of the first row below any titles and header
 * @param label the column of the labels, or -1
 * @param header the row of names, if there is one
 */
record ListColumns(int firstRow, int path, int label, @Nullable Row header) {
  private static final int MAX_HEADINGS = 100;
  private static final int SAMPLE_ROWS = 50;
  private static final Set<String> PATH_NAMES =
      Set.of(
          "path",
          "file",
          "filename",
          "image",
          "filepath",
          "fullpath",
          "imagepath",
          "imagefile",
          "imagename",
          "imagefilename",
          "img",
          "imgpath",
          "fname");
  private static final Set<String> LABEL_NAMES =
      Set.of("label", "class", "category", "labelname", "classname", "categoryname");
  private static final String REMEDY = "name the columns \"path\" and \"label\" in a header";

  /** Finds the columns by their names or, in a list with no header, by what they hold. */
  static ListColumns of(Path file, List<Row> rows, Predicate<String> exists) {
    int headings = 0;
    while (headings < Math.min(rows.size(), MAX_HEADINGS) && !namesImage(rows.get(headings))) {
      headings++;
    }
    int header = -1;
    int best = 1;
    for (int i = 0; i < headings; i++) {
      Row row = rows.get(i);
      int score = named(row, PATH_NAMES).isEmpty() ? 0 : named(row, LABEL_NAMES).isEmpty() ? 1 : 2;
      if (score >= best) {
        header = i;
        best = score;
      }
    }
    return header < 0 ? byContent(file, rows, headings) : byName(file, rows, header, exists);
  }

  /** Returns whether a row names an image or a column of paths. */
  static boolean belongsToList(Row row) {
    return namesImage(row) || !named(row, PATH_NAMES).isEmpty();
  }

  private static ListColumns byName(Path file, List<Row> rows, int at, Predicate<String> exists) {
    Row header = rows.get(at);
    List<Row> body = rows.subList(at + 1, rows.size());
    List<Row> sample = body.subList(0, Math.min(body.size(), SAMPLE_ROWS));
    List<Integer> paths = named(header, PATH_NAMES);
    paths = narrow(paths, sample, exists);
    paths = narrow(paths, sample, Format::isImageName);
    List<Integer> labels = named(header, LABEL_NAMES);
    return new ListColumns(
        at + 1,
        only(file, header, body, paths, "paths"),
        labels.isEmpty() ? -1 : only(file, header, body, labels, "labels"),
        header);
  }

  private static ListColumns byContent(Path file, List<Row> rows, int first) {
    if (first == rows.size() || !namesImage(rows.get(first))) {
      throw CsvReader.error(file, rows.get(0).line(), "no column of images was found; " + REMEDY);
    }
    Row row = rows.get(first);
    List<Row> body = rows.subList(first, rows.size());
    List<Integer> others = new ArrayList<>();
    int path = -1;
    for (int column = 0; column < body.stream().mapToInt(Row::width).max().orElse(0); column++) {
      if (path < 0 && Format.isImageName(row.cell(column))) {
        path = column;
      } else if (column > 0 || !isIndex(body)) {
        others.add(column);
      }
    }
    if (others.size() > 1) {
      Row widest = Collections.max(body, Comparator.comparingInt(Row::width));
      throw CsvReader.error(
          file,
          first > 0 ? rows.get(first - 1).line() : widest.line(),
          "several columns could hold the labels; " + REMEDY);
    }
    Row above = first > 0 ? rows.get(first - 1) : null;
    if (above != null && !others.isEmpty() && above.width() > Math.max(path, others.get(0))) {
      String name = above.cell(others.get(0));
      if (!LABEL_NAMES.contains(simplified(name))) {
        throw CsvReader.error(
            file,
            above.line(),
            "the column %s may or may not hold labels; %s"
                .formatted(CsvReader.quote(name), REMEDY));
      }
    }
    return new ListColumns(first, path, others.isEmpty() ? -1 : others.get(0), null);
  }

  /** An index counts from 0 or 1. Numbers that do not are more likely classes. */
  private static boolean isIndex(List<Row> body) {
    int start = body.get(0).cell(0).equals("1") ? 1 : 0;
    return body.get(0).width() > 2
        && IntStream.range(0, body.size())
            .allMatch(i -> body.get(i).cell(0).equals(Integer.toString(start + i)));
  }

  /** Keeps the columns with a cell that passes the test, if there are any. */
  private static List<Integer> narrow(
      List<Integer> columns, List<Row> rows, Predicate<String> test) {
    List<Integer> kept =
        columns.stream()
            .filter(column -> rows.stream().anyMatch(row -> test.test(row.cell(column))))
            .toList();
    return kept.isEmpty() ? columns : kept;
  }

  private static int only(
      Path file, Row header, List<Row> body, List<Integer> columns, String what) {
    int first = columns.get(0);
    for (int other : columns) {
      if (body.stream().anyMatch(row -> !row.cell(first).equals(row.cell(other)))) {
        throw CsvReader.error(
            file,
            header.line(),
            "both %s and %s could hold the %s; rename or delete one"
                .formatted(
                    CsvReader.quote(header.cell(first)),
                    CsvReader.quote(header.cell(other)),
                    what));
      }
    }
    return first;
  }

  private static List<Integer> named(Row row, Set<String> names) {
    return IntStream.range(0, row.width())
        .filter(column -> names.contains(simplified(row.cell(column))))
        .boxed()
        .toList();
  }

  /** Drops case, spaces, underscores and a plural. */
  private static String simplified(String name) {
    return name.toLowerCase(Locale.ROOT)
        .replaceAll("[\\s_.#-]", "")
        .replaceFirst("(?<=path|file|name|image|label)s$", "");
  }

  private static boolean namesImage(Row row) {
    return row.cells().stream().anyMatch(Format::isImageName);
  }
}
