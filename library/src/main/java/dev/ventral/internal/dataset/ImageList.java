package dev.ventral.internal.dataset;

import dev.ventral.dataset.Labeling;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.CsvReader.Row;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV list of images and labels. */
final class ImageList {
  private static final int SAMPLE_ROWS = 50;

  private final ListedPaths paths;
  private final ListTable table;
  private final @Nullable Path root;

  /**
   * Reads the rows.
   *
   * @param root a folder of classes that paths may start from, and that gives any missing labels
   */
  ImageList(Path file, @Nullable Path root) throws IOException {
    this.root = root;
    paths = new ListedPaths(file, root);
    table = ListTable.read(file, paths);
  }

  /** Adds the images in the order listed. */
  void addTo(Listing listing, Labeling labeling) {
    int column = imageColumn();
    List<List<Path>> found = files(column);
    Function<Row, String> labels =
        labeling.isWanted()
            ? new ListLabels(
                    table.only(i -> !found.get(i).isEmpty()), column, listing.warnings()::add)
                .chosenBy(labeling)
            : row -> "";
    boolean ids = sample(column).noneMatch(Format::isImageName);
    String list = FileNames.text(table.file());
    for (int i = 0; i < found.size(); i++) {
      Row row = table.rows().get(i);
      String cell = row.cell(column);
      List<Path> files = found.get(i);
      // A row of totals or units names no class.
      boolean ofImage = !files.isEmpty() || (ids ? !cell.isEmpty() : Format.isImageName(cell));
      String listed = ofImage ? labels.apply(row) : "";
      String label = listed.isEmpty() ? null : listed;
      if (files.size() > 1) {
        throw CsvReader.error(
            table.file(),
            row.line(),
            "%s names both %s and %s; list the paths, or move the list into the folder of its images"
                .formatted(
                    CsvReader.quote(cell),
                    FileNames.text(files.get(0)),
                    FileNames.text(files.get(1))));
      } else if (cell.isEmpty()) {
        listing.skip(list, null, "line %d has no path".formatted(row.line()));
      } else if (files.isEmpty()) {
        listing.skip(cell, label, "no such file (line %d of %s)".formatted(row.line(), list));
      } else {
        boolean byFolder = label == null && labeling.isWanted();
        listing.addListed(files.get(0), byFolder ? classOf(files.get(0), labeling) : label);
      }
    }
  }

  /** Finds the column by its name and by what it holds, trying the surest signs first. */
  private int imageColumn() {
    Predicate<Integer> pathName = column -> ColumnNames.isOfPaths(table.name(column));
    Predicate<Integer> idName = column -> ColumnNames.isOfImages(table.name(column));
    Predicate<Integer> labelName = column -> ColumnNames.isOfLabels(table.name(column));
    Predicate<Integer> extensions =
        column ->
            sample(column).anyMatch(cell -> Format.isImageName(cell) || Stacks.isMemberName(cell));
    Predicate<Integer> atPath = column -> sample(column).anyMatch(paths::isPath);
    Predicate<Integer> found = column -> sample(column).anyMatch(paths::namesFile);
    Predicate<Integer> mostlyFound =
        column ->
            2 * sample(column).distinct().filter(paths::namesFile).count()
                >= sample(column).count();
    List<Integer> columns =
        Stream.of(
                pathName.and(extensions).and(atPath),
                pathName.and(atPath),
                pathName.and(extensions.or(found)),
                extensions.or(idName).and(found),
                labelName.negate().and(mostlyFound),
                extensions,
                idName)
            .map(table::columns)
            .filter(candidates -> !candidates.isEmpty())
            .findFirst()
            .orElseThrow(
                () ->
                    table.error(
                        "no column of images was found; give a list with the columns \"path\" and \"label\", or give images"));
    int first = columns.get(0);
    for (int other : columns.subList(1, columns.size())) {
      if (!files(first).equals(files(other))) {
        throw table.error(
            "%s could each hold the images; name just one of them \"path\""
                .formatted(table.quote(List.of(first, other))));
      }
    }
    return first;
  }

  private Stream<String> sample(int column) {
    return table.rows().stream().limit(SAMPLE_ROWS).map(row -> row.cell(column));
  }

  private List<List<Path>> files(int column) {
    return table.cells(column).stream().map(finder(column)).toList();
  }

  private Function<String, List<Path>> finder(int column) {
    Row first = table.rows().get(0);
    return paths
        .finderFor(table.cells(column))
        .orElseThrow(
            () ->
                CsvReader.error(
                    table.file(),
                    first.line(),
                    "neither %s nor any other listed file exists; paths start from the list's folder, and ids name images under it"
                        .formatted(CsvReader.quote(first.cell(column)))));
  }

  private @Nullable String classOf(Path image, Labeling labeling) {
    if (root == null) {
      return null;
    }
    Path top = root.toAbsolutePath().normalize();
    Path path = image.toAbsolutePath().normalize();
    int depth = top.getNameCount() + labeling.labelLevel().orElse(1);
    return path.startsWith(top) && path.getNameCount() > depth
        ? FileNames.text(path.getName(depth - 1))
        : null;
  }
}
