package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.NpyHeader;
import dev.ventral.job.Job;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;

/** Tables are written with a slash for each line break. */
class MatrixLayoutTest {
  private static final MatrixLayout AUTOMATIC = MatrixLayout.automatic();
  private static final String ROWS = "0.5,-1.5,2.25/3.5,0.75,1.5/-2.5,4.5,0.25";
  private static final Array MATRIX =
      Array.ofRows(
          new float[] {0.5f, -1.5f, 2.25f},
          new float[] {3.5f, 0.75f, 1.5f},
          new float[] {-2.5f, 4.5f, 0.25f});

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "sample_id,a,b,c|101,|205,|33,",
        "Sample ID,400,420,440|101,|205,|33,",
        "patientId,a,b,c|7,|7,|9,",
        ",400,420,440|0,|1,|2,",
        ",7,3,5|ash,|elm,|oak,",
        "nm,400,420,440|5,|3,|9,",
        ",sample,label,a,b,c|0,x,1,|1,y,0,|2,z,1,",
        "\"V1\",\"V2\",\"V3\"|\"1\",|\"2\",|\"3\",",
        "V1,V2,V3|ash,|elm,|oak,",
        "tree,a,b,c|ash,|elm,|oak,",
        "Year,2024/Trees|2024-01-01,|2024-01-02,|2024-01-03,"
      })
  void namesOfRowsAndColumnsAreLeftOut(String header, String first, String second, String third)
      throws IOException {
    String[] rows = ROWS.split("/", -1);
    assertThat(read(String.join("/", header, first + rows[0], second + rows[1], third + rows[2])))
        .isEqualTo(MATRIX);
  }

  @Test
  void anIdentifierMayComeLastAndCanBeKept() throws IOException {
    String table = "a,b,sample_id/0.5,1.5,7/2.5,3.5,9";
    assertThat(read(table).data()).containsExactly(0.5f, 1.5f, 2.5f, 3.5f);
    assertThat(read(table, AUTOMATIC.withRowNames(false)).row(1)).containsExactly(2.5f, 3.5f, 9);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "400,420,440",
        "1,2,3",
        "4,3,1",
        "400.5,433.1,490.7",
        "0.1,0.2,0.3",
        "7157,956,4609"
      })
  void aFirstRowThatCouldBeNamesIsRefusedUntilAFlagSettlesIt(String first) throws IOException {
    String table = "Spectra/" + first + "/" + ROWS;
    assertThatThrownBy(() -> read(table))
        .hasMessageContainingAll("line 2", "--header", "--no-header");
    assertThat(read(table, AUTOMATIC.withHeader(true))).isEqualTo(MATRIX);
    assertThat(read(table, AUTOMATIC.withHeader(false)).rows(1, 4)).isEqualTo(MATRIX);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,2,3,4/9,2,7,7/0,5,1,3",
        "1,2,4,8,9,15,16,30/9,2,77,7,5,1,1,2/0,5,1,3,8,8,4,6",
        "name400,1,2,3/a,0.5,1.5,0.25/b,3.5,2.5,4.5"
      })
  void soIsOneAboveCountsOrBesideRowNames(String table) {
    assertThatThrownBy(() -> read(table)).hasMessageContainingAll("line 1", "--header");
  }

  @ParameterizedTest
  @CsvSource({"'',0,1,2", "'',1,2,3", "'time,a,b,c/',0.1,0.2,0.3", "'run,a,b,c/',901,455,702"})
  void aFirstColumnThatCouldBeNamesIsRefusedUntilAFlagSettlesIt(
      String header, String first, String second, String third) throws IOException {
    String[] rows = ROWS.split("/", -1);
    String table =
        "%s%s,%s/%s,%s/%s,%s".formatted(header, first, rows[0], second, rows[1], third, rows[2]);
    assertThatThrownBy(() -> read(table)).hasMessageContainingAll("--row-names", "--no-row-names");
    assertThat(read(table, AUTOMATIC.withRowNames(true))).isEqualTo(MATRIX);
    assertThat(read(table, AUTOMATIC.withRowNames(false)).shape().columns()).isEqualTo(4);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1,2,3/4,5,6/7,8,9|3|3",
        "1,2,3|1|3",
        "1,0/0,1|2|2",
        "a,b/10,25/31,7|2|2",
        "10,25/31,-7|2|2",
        "1,0,0/0.6,0.8,0/0,0.6,0.8|3|3",
        "a,b,c/1,2,3/0.5,0.25,0.75|2|3",
        "x0,x1/1,7.5/2,0.5/3,2.5|3|2",
        "sample,noise/0.5,1.5/2.5,0.5|2|2",
        "sample/4/7|2|1"
      })
  void plainDataIsKeptWhole(String table, int rows, int columns) throws IOException {
    assertThat(read(table).shape().extents()).containsExactly(rows, columns);
  }

  @ParameterizedTest
  @ValueSource(strings = {"id,a,b/1,0.5,1.5/Total,0.5,1.5", "V1,V2/3.0,0.5,1.5/7.0,0.5,1.5"})
  void totalsAndUncountedRowNamesAreRefusedUntilAFlagSettlesThem(String table) throws IOException {
    assertThatThrownBy(() -> read(table)).hasMessageContaining("--row-names");
    assertThat(read(table, AUTOMATIC.withRowNames(true)).data())
        .containsExactly(0.5f, 1.5f, 0.5f, 1.5f);
  }

  @Test
  void fortransNumbersAreReadOrRefusedButNeverDropped() throws IOException {
    assertThat(read("1.0D+00 -2.5d-01/3.0 4.0").data()).containsExactly(1, -0.25f, 3, 4);
    assertThatThrownBy(() -> read("0.1-100,*****/3.0,4.0")).hasMessageContaining("line 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"wert/1,5/2,25/-3,75", "1,5/2,25/-3,75"})
  void oneColumnOfDecimalCommasNeverBecomesTwo(String table) throws IOException {
    assertThatThrownBy(() -> read(table)).hasMessageContainingAll("\"1,5\"", "--decimal-comma");
    assertThat(read(table, AUTOMATIC.withDecimalComma(true)).data())
        .containsExactly(1.5f, 2.25f, -3.75f);
    assertThat(read(table, AUTOMATIC.withDecimalComma(false)).row(1)).containsExactly(2, 25);
    assertThat(read(table + "/4/0,05").data()).containsExactly(1.5f, 2.25f, -3.75f, 4, 0.05f);
  }

  @ParameterizedTest
  @ValueSource(strings = {"m.csv", "m.npy"})
  void columnsCanBeTheSignals(String name) throws IOException {
    MatrixFile.write(MATRIX.rows(0, 2), folder.resolve(name));
    try (MatrixFile signals =
        MatrixFile.open(folder.resolve(name), AUTOMATIC.withColumns(true), Job.defaults())) {
      assertThat(signals.count()).isEqualTo(3);
      assertThat(signals.read(1, 3).data()).containsExactly(-1.5f, 0.75f, 2.25f, 1.5f);
    }
  }

  @Test
  void aMatFileGivesItsOnlyMatrixOrTheOneNamed() throws IOException {
    Matrix x = Mat5.newMatrix(2, 3);
    IntStream.range(0, 6).forEach(i -> x.setDouble(i / 3, i % 3, MATRIX.data()[i]));
    MatFile mat = Mat5.newMatFile().addArray("rate", Mat5.newScalar(50)).addArray("X", x);
    Path file = folder.resolve("m.mat");
    Mat5.writeToFile(mat.addArray("note", Mat5.newString("trees")), file.toFile());
    assertThat(read(file, AUTOMATIC)).isEqualTo(MATRIX.rows(0, 2));
    assertThat(read(file, AUTOMATIC.withColumns(true)).row(2)).containsExactly(2.25f, 1.5f);

    Mat5.writeToFile(mat.addArray("D", Mat5.newMatrix(2, 2)), file.toFile());
    assertThatThrownBy(() -> read(file, AUTOMATIC))
        .hasMessageContainingAll("--variable", "\"X\"", "\"D\"");
    assertThat(read(file, AUTOMATIC.withVariable("X"))).isEqualTo(MATRIX.rows(0, 2));
    assertThatThrownBy(() -> read(file, AUTOMATIC.withVariable("Y")))
        .hasMessageContaining("no variable \"Y\"");
    assertThatThrownBy(() -> read(file, AUTOMATIC.withVariable("note")))
        .hasMessageContaining("real matrix");
  }

  @ParameterizedTest
  @CsvSource({"1e-50,2e-50,small", "0,1e-42,small", "1e-37,1e-39,small", "0.5,1e39,large"})
  void valuesBeyondFloat32AreRefusedInEveryFormat(double first, double second, String fault)
      throws IOException {
    Matrix x = Mat5.newMatrix(2, 2);
    double[] values = {0.5, 0.25, first, second};
    IntStream.range(0, 4).forEach(i -> x.setDouble(i / 2, i % 2, values[i]));
    Path mat = folder.resolve("m.mat");
    Mat5.writeToFile(Mat5.newMatFile().addArray("X", x), mat.toFile());

    for (Path file : new Path[] {mat, float64(values), table("0.5,0.25/" + first + "," + second)}) {
      assertThatThrownBy(() -> read(file, AUTOMATIC))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("too " + fault + " for float32");
    }
  }

  @Test
  void theTailOfAPeakIsOnlyRounded() throws IOException {
    Path file = float64(1, 1e-60, 0, 1e-60);
    try (MatrixFile signals = MatrixFile.open(file)) {
      assertThat(signals.read(0, 1).data()).containsExactly(1, 0);
      assertThatThrownBy(() -> signals.read(1, 2)).hasMessageContaining("signal 2");
    }
  }

  @Test
  void aLongTableCanBeCancelled() throws IOException {
    Path file =
        table(IntStream.range(0, 30_000).mapToObj(i -> ROWS).collect(Collectors.joining("/")));
    assertThatThrownBy(
            () -> MatrixFile.open(file, AUTOMATIC, Job.defaults().withCancellation(() -> true)))
        .isInstanceOf(CancellationException.class);
  }

  private Path float64(double... values) throws IOException {
    Path file = folder.resolve("m.npy");
    try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(file))) {
      out.write(NpyHeader.encode(">f8", values.length / 2, 2));
      for (double value : values) {
        out.writeDouble(value);
      }
    }
    return file;
  }

  private Path table(String text) throws IOException {
    return Files.writeString(folder.resolve("m.csv"), text.replace('/', '\n'));
  }

  private Array read(String text) throws IOException {
    return read(text, AUTOMATIC);
  }

  private Array read(String text, MatrixLayout layout) throws IOException {
    return read(table(text), layout);
  }

  private static Array read(Path file, MatrixLayout layout) throws IOException {
    try (MatrixFile matrix = MatrixFile.open(file, layout, Job.defaults())) {
      return matrix.read();
    }
  }
}
