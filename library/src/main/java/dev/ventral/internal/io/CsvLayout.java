package dev.ventral.internal.io;

import dev.ventral.internal.io.CsvMatrix.Hints;
import dev.ventral.internal.io.CsvReader.Row;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds, from a table's first rows, where its data are: below any titles and header, and beside any
 * columns that name the rows.
 */
final class CsvLayout {
  private static final Predicate<String> INDEX_NAME =
      Pattern.compile("(?i)index|id|unnamed: 0(\\.\\d+)?").asMatchPredicate();

  /** These mark a column only if it holds text or whole numbers. */
  private static final Predicate<String> IDENTIFIER_NAME =
      Pattern.compile(
              ".*[a-z]I[Dd]|(?i:.*[ _.-]id|id[ _.].*|idx|no\\.?|nr\\.?|name|label|class"
                  + "|(sample|signal|subject|patient|row)[ _.-]?(id|no\\.?|nr\\.?|number|names?)?)")
          .asMatchPredicate();

  private static final Predicate<String> INTEGER =
      Pattern.compile("-?\\d+([.,]0+)?").asMatchPredicate();
  private static final Predicate<String> SUMMARY =
      Pattern.compile("(?i)((grand |sub)?totals?|sum|mean|average):?").asMatchPredicate();

  private final Path file;
  private final Hints hints;
  private @Nullable Row header;
  private final List<Row> data;
  private final int[] columns;

  CsvLayout(Path file, List<Row> head, Hints hints) {
    this.file = file;
    this.hints = hints;
    List<Row> rows = belowTitles(head);
    Row first = rows.get(0);
    List<Row> rest = rows.subList(1, rows.size());
    boolean firstIsHeader =
        hints.header() == null ? isHeader(first, rest) : hints.header() && !hasNames(first.width());
    header = firstIsHeader ? first : header;
    data = firstIsHeader ? rest : rows;
    if (data.isEmpty()) {
      throw noNumbers();
    }
    data.forEach(this::checkWidth);
    columns = dataColumns(hints.rowNames());
  }

  /** Returns the rows of data among the first rows. */
  List<Row> data() {
    return data;
  }

  /** Returns the indices of the columns of data. */
  int[] columns() {
    return columns;
  }

  /** Refuses a row that is not as long as the first, or that sums up the others. */
  void check(Row row) {
    checkWidth(row);
    if (hints.rowNames() == null && SUMMARY.test(row.cell(0))) {
      throw CsvReader.error(
          file,
          row.line(),
          "the row %s may sum up the others; delete it, or add --row-names if it is data"
              .formatted(CsvReader.quote(row.cell(0))));
    }
  }

  private void checkWidth(Row row) {
    if (row.width() != width()) {
      throw CsvReader.error(
          file,
          row.line(),
          "%d cells, but line %d has %d; give every row one length"
              .formatted(row.width(), data.get(0).line(), width()));
    }
  }

  /** Passes the rows without numbers, keeping the fullest as the header. */
  private List<Row> belowTitles(List<Row> head) {
    for (int at = 0; at < head.size(); at++) {
      Row row = head.get(at);
      if (!row.has(CsvNumbers::isValue)) {
        header = header == null || namesAfterFirst(row) > namesAfterFirst(header) ? row : header;
      } else if (!isCaption(row, head.get(head.size() - 1))) {
        return head.subList(at, head.size());
      }
    }
    throw noNumbers();
  }

  /** Recognises the likes of "Year, 2024" above a wider table. */
  private static boolean isCaption(Row row, Row ofTable) {
    return row.width() == 2 && ofTable.width() > 2 && isText(row.cell(0));
  }

  /** Decides whether a row with numbers in it names the columns. */
  private boolean isHeader(Row first, List<Row> rest) {
    if (rest.isEmpty()) {
      return false;
    }
    if (first.has(INDEX_NAME.or(IDENTIFIER_NAME)) && !rest.get(0).has(IDENTIFIER_NAME)) {
      return true;
    }
    int from = CsvNumbers.isValue(first.cell(0)) ? 0 : 1;
    List<String> names = first.cells().subList(from, first.width());
    List<List<String>> others =
        rest.stream().map(row -> row.cells().subList(from, row.width())).toList();
    boolean axis = Axes.couldBeNames(names, others);
    List<String> firstColumn = column(rest, 0);
    boolean namedRows = firstColumn.stream().allMatch(CsvLayout::isText);
    if (first.cell(0).isEmpty()) { // As pandas and R leave it above their row names.
      return axis || namedRows || (rest.size() > 1 && Axes.counts(firstColumn));
    }
    if (!axis || hasNames(first.width())) {
      return false;
    }
    if (from == 0 ? Axes.isPandasHeader(names, others) : !namedRows) {
      return true;
    }
    throw CsvReader.error(
        file,
        first.line(),
        "%s may be column names or data; add --header if they are names, or --no-header"
            .formatted(CsvReader.quote(names)));
  }

  private int[] dataColumns(@Nullable Boolean rowNames) {
    boolean firstUnnamed = lacksFirstName(rowNames);
    if (Boolean.FALSE.equals(rowNames)) {
      return IntStream.range(0, width()).toArray();
    }
    List<String> names =
        header != null && (firstUnnamed || hasNames(width())) ? header.cells() : List.of();
    int shift = firstUnnamed ? 1 : 0;
    boolean firstNamesRows = firstUnnamed || rowNames != null || firstNamesRows(names);
    int[] kept =
        IntStream.range(firstNamesRows ? 1 : 0, width())
            .filter(column -> names.isEmpty() || !identifies(names.get(column - shift), column))
            .toArray();
    if (kept.length == 0) {
      throw CsvReader.error(
          file,
          data.get(0).line(),
          "nothing is left beside the names of the rows; add --no-row-names if they are data");
    }
    return kept;
  }

  /** R's {@code write.table} gives no heading to its row names. Any other mismatch is refused. */
  private boolean lacksFirstName(@Nullable Boolean rowNames) {
    if (header == null || header.width() == 1 || header.width() == width() || !isFull(header)) {
      return false;
    }
    List<String> first = column(data, 0);
    boolean oneShort = header.width() == width() - 1;
    if (oneShort
        && (rowNames != null
            ? rowNames
            : first.stream().allMatch(CsvLayout::isText) || Axes.counts(first))) {
      return true;
    }
    // Two cells may also be a title with a comma, unless whole numbers suggest otherwise.
    boolean title =
        header.width() == 2
            && (rowNames != null || width() > 4 || !first.stream().allMatch(INTEGER));
    if (title) {
      return false;
    }
    throw CsvReader.error(
        file,
        header.line(),
        "%d column names above rows of %d cells; %s"
            .formatted(
                header.width(),
                width(),
                oneShort
                    ? "add --row-names if the first cells name the rows, or name every column"
                    : "name every column, or delete the line"));
  }

  private boolean firstNamesRows(List<String> names) {
    if (width() == 1) {
      return false;
    }
    List<String> first = column(data, 0);
    if (first.stream().allMatch(CsvLayout::isText)) {
      return true;
    }
    if (!names.isEmpty()) {
      String name = names.get(0);
      if (name.isEmpty() || identifies(name, 0) || (isText(name) && !isText(names.get(1)))) {
        return true;
      }
      if (withoutDigits(name).equals(withoutDigits(names.get(1)))) { // Such as x0, x1.
        return false;
      }
    }
    List<List<String>> others =
        IntStream.range(1, width()).mapToObj(column -> column(data, column)).toList();
    if (first.size() > 2 && Axes.couldBeNames(first, others)) {
      throw CsvReader.error(
          file,
          data.get(0).line(),
          "the first column (%s) may name the rows or be data; add --row-names if it names them, or --no-row-names"
              .formatted(CsvReader.quote(first)));
    }
    return false;
  }

  private boolean identifies(String name, int column) {
    return width() > 1
        && (INDEX_NAME.test(name)
            || (IDENTIFIER_NAME.test(name)
                && column(data, column).stream()
                    .allMatch(cell -> !CsvNumbers.isNumber(cell) || INTEGER.test(cell))));
  }

  private boolean hasNames(int width) {
    return header != null
        && isFull(header)
        && (header.width() == width || (header.width() > 2 && header.width() == width - 1));
  }

  private int width() {
    return data.get(0).width();
  }

  private IllegalArgumentException noNumbers() {
    return new IllegalArgumentException(
        FileNames.text(file)
            + " holds no rows of numbers; give a .npy or .mat file, or a CSV table");
  }

  private static List<String> column(List<Row> rows, int column) {
    return rows.stream().map(row -> row.cell(column)).toList();
  }

  private static boolean isText(String cell) {
    return !cell.isEmpty() && !CsvNumbers.isValue(cell);
  }

  private static String withoutDigits(String name) {
    return name.replaceAll("[\\d.,-]", "");
  }

  private static boolean isFull(Row row) {
    return namesAfterFirst(row) == row.width() - 1;
  }

  private static long namesAfterFirst(Row row) {
    return row.cells().stream().skip(1).filter(cell -> !cell.isEmpty()).count();
  }
}
