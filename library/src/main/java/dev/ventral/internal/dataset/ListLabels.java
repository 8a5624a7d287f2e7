package dev.ventral.internal.dataset;

import dev.ventral.dataset.Labeling;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.CsvReader.Row;
import dev.ventral.internal.io.FileNames;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the labels of a list: in one column, or in one-hot columns. An empty label is none. */
final class ListLabels {
  private static final Predicate<String> HOT =
      Pattern.compile("(?i)1([.,]0+(e\\+0+)?)?|true").asMatchPredicate();
  private static final Predicate<String> COLD =
      Pattern.compile("(?i)|0([.,]0+(e\\+0+)?)?|false").asMatchPredicate();
  private static final Predicate<String> NUMBER =
      Pattern.compile("(?i)|[+-]?[\\d.,]+(e[+-]?\\d+)?|nan?|n/a").asMatchPredicate();
  private static final Predicate<String> WHOLE =
      Pattern.compile("|-?\\d+(\\.0+)?").asMatchPredicate();

  private final ListTable table;
  private final int imageColumn;
  private final Consumer<String> warnings;

  ListLabels(ListTable table, int imageColumn, Consumer<String> warnings) {
    this.warnings = warnings;
    this.table = table;
    this.imageColumn = imageColumn;
  }

  /** Returns what gives a row's label. */
  Function<Row, String> chosenBy(Labeling labeling) {
    return labeling.labelColumn().map(this::named).orElseGet(this::found);
  }

  private Function<Row, String> named(String name) {
    if (!called(name).isEmpty() || !name.contains(",")) {
      return labelsIn(only(name));
    }
    return oneHot(Stream.of(name.split(",", -1)).map(this::only).toList());
  }

  private int only(String name) {
    List<Integer> columns = called(name);
    if (columns.size() != 1) {
      throw table.error(
          "%s column is called %s; give --label-column the name or the number of one of %s"
              .formatted(
                  columns.isEmpty() ? "no" : "more than one",
                  CsvReader.quote(name),
                  table.quote(table.columns(column -> column != imageColumn))));
    }
    return columns.get(0);
  }

  private List<Integer> called(String name) {
    String simple = ColumnNames.simplified(name);
    return Stream.<Predicate<Integer>>of(
            column -> table.name(column).equals(name),
            column -> ColumnNames.simplified(table.name(column)).equals(simple),
            column -> Integer.toString(column + 1).equals(name.strip()))
        .map(test -> table.columns(test.and(column -> column != imageColumn)))
        .filter(columns -> !columns.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  private Function<Row, String> found() {
    List<Integer> named = table.columns(column -> ColumnNames.isOfLabels(table.name(column)));
    if (!named.isEmpty()) {
      return labelsIn(sole(named));
    }
    List<Integer> others = table.columns(this::mayHoldLabels);
    if (others.isEmpty()) {
      return row -> "";
    }
    if (table.header() == null) {
      return labelsIn(sole(others));
    }
    List<Integer> flags = others.stream().filter(column -> all(column, HOT.or(COLD))).toList();
    boolean oneHot = flags.size() > 1 && mostRowsHaveOneOf(flags);
    List<Integer> texts =
        others.stream()
            .filter(
                column ->
                    ColumnNames.suggestsLabels(table.name(column))
                        ? !(oneHot && flags.contains(column)) && !isMeasurement(column)
                        : !flags.contains(column) && !all(column, NUMBER))
            .toList();
    if (oneHot && texts.isEmpty()) {
      return oneHot(flags);
    }
    if (oneHot && !(texts.size() == 1 && spellsOut(texts.get(0), flags))) {
      throw table.error(
          "%s or the one-hot columns %s could hold the labels; choose with --label-column, which takes one-hot columns as A,B,C"
              .formatted(table.quote(texts), table.quote(flags)));
    }
    if (texts.isEmpty() && !(others.size() == 1 && holdsClassNumbers(others.get(0)))) {
      warnings.accept(
          "%s gives no labels; to take them from one of %s, name it with --label-column"
              .formatted(FileNames.text(table.file()), table.quote(others)));
      return row -> "";
    }
    return labelsIn(sole(texts.isEmpty() ? others : texts));
  }

  private static Function<Row, String> labelsIn(int column) {
    return row -> row.cell(column);
  }

  private Function<Row, String> oneHot(List<Integer> columns) {
    return row -> {
      List<Integer> hot = hot(row, columns);
      if (columns.stream().allMatch(column -> row.cell(column).isEmpty())) {
        return "";
      }
      if (hot.size() != 1 || !columns.stream().map(row::cell).allMatch(HOT.or(COLD))) {
        throw CsvReader.error(
            table.file(),
            row.line(),
            "an image has one class, so %s must hold one 1 and otherwise 0; mend the row, or choose one column with --label-column"
                .formatted(table.quote(columns)));
      }
      return table.title(hot.get(0));
    };
  }

  private int sole(List<Integer> columns) {
    if (columns.stream().map(table::cells).distinct().count() > 1) {
      throw table.error(
          "the columns %s could each hold the labels; choose one with --label-column"
              .formatted(table.quote(columns)));
    }
    return columns.get(0);
  }

  /** Leaves out empty columns, and those that only identify the image or the row. */
  private boolean mayHoldLabels(int column) {
    String name = table.name(column);
    return column != imageColumn
        && !all(column, String::isEmpty)
        && !all(column, Format::isImageName)
        && !ColumnNames.isOfImages(name)
        && !ColumnNames.isOfRowNumbers(name)
        && !(column == 0 && name.isEmpty() && (table.header() != null || countsRows()));
  }

  /** An index rises from row to row. Numbers that do not are more likely classes. */
  private boolean countsRows() {
    List<String> cells = table.cells(0);
    return table.rows().get(0).width() > 2
        && cells.stream().allMatch(cell -> cell.matches("\\d{1,9}"))
        && IntStream.range(1, cells.size())
            .allMatch(i -> Integer.parseInt(cells.get(i)) > Integer.parseInt(cells.get(i - 1)));
  }

  private boolean mostRowsHaveOneOf(List<Integer> flags) {
    return 2 * table.rows().stream().filter(row -> hot(row, flags).size() == 1).count()
        > table.rows().size();
  }

  /** Returns whether a column says in words what the one-hot columns say. */
  private boolean spellsOut(int column, List<Integer> flags) {
    return table.rows().stream()
        .allMatch(
            row ->
                hot(row, flags).stream()
                    .map(table::name)
                    .toList()
                    .equals(List.of(row.cell(column))));
  }

  private boolean holdsClassNumbers(int column) {
    return all(column, WHOLE.or(HOT).or(COLD))
        && Set.copyOf(table.cells(column)).size() < table.rows().size();
  }

  private boolean isMeasurement(int column) {
    return all(column, NUMBER) && !all(column, WHOLE);
  }

  private boolean all(int column, Predicate<String> test) {
    return table.rows().stream().allMatch(row -> test.test(row.cell(column)));
  }

  private static List<Integer> hot(Row row, List<Integer> columns) {
    return columns.stream().filter(column -> HOT.test(row.cell(column))).toList();
  }
}
