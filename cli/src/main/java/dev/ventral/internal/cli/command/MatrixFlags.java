package dev.ventral.internal.cli.command;

import dev.ventral.engine.Array;
import dev.ventral.internal.cli.file.InputFiles;
import dev.ventral.internal.cli.terminal.Console;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.sparse.MatrixFile;
import dev.ventral.sparse.MatrixLayout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How the files of signals and of atoms are laid out. Each has flags of its own. */
final class MatrixFlags {
  private static final double UNIT_TOLERANCE = 1e-3;

  @Option(
      names = "--columns",
      negatable = true,
      order = 20,
      description = "Each column is a signal, as in MATLAB.")
  @Nullable Boolean columns;

  @Option(
      names = "--header",
      negatable = true,
      order = 21,
      description = "The table's first row names the columns.")
  @Nullable Boolean header;

  @Option(
      names = "--row-names",
      negatable = true,
      order = 22,
      description = "The table's first column names the rows.")
  @Nullable Boolean rowNames;

  @Option(
      names = "--decimal-comma",
      negatable = true,
      order = 23,
      description = "In the table, 1,5 is one number.")
  @Nullable Boolean decimalComma;

  @Option(
      names = "--variable",
      paramLabel = "NAME",
      order = 24,
      description = "The signals in a .mat file that holds several matrices.")
  @Nullable String variable;

  @Option(
      names = "--dictionary-columns",
      negatable = true,
      order = 25,
      description = "As --columns, for the file of atoms.")
  @Nullable Boolean dictionaryColumns;

  @Option(
      names = "--dictionary-header",
      negatable = true,
      order = 26,
      description = "As --header, for the file of atoms.")
  @Nullable Boolean dictionaryHeader;

  @Option(
      names = "--dictionary-row-names",
      negatable = true,
      order = 27,
      description = "As --row-names, for the file of atoms.")
  @Nullable Boolean dictionaryRowNames;

  @Option(
      names = "--dictionary-decimal-comma",
      negatable = true,
      order = 28,
      description = "As --decimal-comma, for the file of atoms.")
  @Nullable Boolean dictionaryDecimalComma;

  @Option(
      names = "--dictionary-variable",
      paramLabel = "NAME",
      order = 29,
      description = "As --variable, for the file of atoms.")
  @Nullable String dictionaryVariable;

  /** Opens the signals, and says what shape they have. */
  MatrixFile signals(Path file, Job job, Console console) {
    MatrixLayout layout =
        layout(header, rowNames, decimalComma, variable).withColumns(Boolean.TRUE.equals(columns));
    MatrixFile signals = InputFiles.open(() -> MatrixFile.open(file, layout, job));
    noteShape(console, Text.count(signals.count(), "signal"), signals.length(), file);
    return signals;
  }

  /** Reads the atoms that go with some signals, as rows, and says what shape they have. */
  Array atoms(Path file, MatrixFile signals, Job job, Console console) throws IOException {
    Array atoms = readAtoms(file, Boolean.TRUE.equals(dictionaryColumns), job);
    if (dictionaryColumns == null
        && Boolean.TRUE.equals(columns)
        && atoms.shape().rows() == signals.length()) {
      // MATLAB's atoms are columns too, but those that ksvd writes are always rows.
      Array transposed = readAtoms(file, true, job);
      if (atoms.shape().columns() != signals.length() || prefersColumns(file, atoms, transposed)) {
        atoms = transposed;
      }
    }
    noteShape(console, Text.count(atoms.shape().rows(), "atom"), atoms.shape().columns(), file);
    return atoms;
  }

  /** Refuses signals so few and so long that they are probably the columns. */
  void checkOrientation(Path file, MatrixFile signals, int atoms) {
    if (columns == null && signals.count() <= atoms && signals.length() > signals.count()) {
      throw new IllegalArgumentException(
          "%s has only %s for %s, and may be transposed; add --columns if its %,d columns are the signals, or --no-columns"
              .formatted(
                  file,
                  Text.count(signals.count(), "row"),
                  Text.count(atoms, "atom"),
                  signals.length()));
    }
  }

  static Json describe(MatrixFile signals) {
    return new Json().put("shape", List.of(signals.count(), signals.length()));
  }

  private Array readAtoms(Path file, boolean asColumns, Job job) throws IOException {
    MatrixLayout layout =
        layout(dictionaryHeader, dictionaryRowNames, dictionaryDecimalComma, dictionaryVariable)
            .withColumns(asColumns);
    try (MatrixFile atoms = InputFiles.open(() -> MatrixFile.open(file, layout, job))) {
      return atoms.read();
    } catch (IllegalArgumentException refusal) {
      throw new IllegalArgumentException(
          String.valueOf(refusal.getMessage())
              .replaceAll(
                  " --(no-)?(?=header|row-names|decimal-comma|variable)", " --$1dictionary-"),
          refusal);
    }
  }

  /** A square dictionary fits either way, so only atoms of unit length can tell. */
  private static boolean prefersColumns(Path file, Array rows, Array transposed) {
    if (hasUnitRows(rows) == hasUnitRows(transposed) && !rows.equals(transposed)) {
      throw new IllegalArgumentException(
          "%s is square, so its atoms may be rows or columns; add --dictionary-columns or --no-dictionary-columns"
              .formatted(file));
    }
    return hasUnitRows(transposed);
  }

  private static boolean hasUnitRows(Array matrix) {
    return IntStream.range(0, matrix.shape().rows())
        .mapToObj(matrix::row)
        .mapToDouble(row -> IntStream.range(0, row.length).mapToDouble(i -> row[i] * row[i]).sum())
        .allMatch(squares -> Math.abs(squares - 1) < UNIT_TOLERANCE);
  }

  private static MatrixLayout layout(
      @Nullable Boolean header,
      @Nullable Boolean rowNames,
      @Nullable Boolean decimalComma,
      @Nullable String variable) {
    MatrixLayout layout = MatrixLayout.automatic();
    layout = header == null ? layout : layout.withHeader(header);
    layout = rowNames == null ? layout : layout.withRowNames(rowNames);
    layout = decimalComma == null ? layout : layout.withDecimalComma(decimalComma);
    return variable == null ? layout : layout.withVariable(variable);
  }

  private static void noteShape(Console console, String count, int length, Path file) {
    console.note(Text.printable("Read %s of length %d from %s.".formatted(count, length, file)));
  }
}
