package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Puts the awkward folders, lists and matrices of the test data through the packaged program. */
class TableCasesIT {
  @TempDir Path folder;
  private Path cases;
  private Path output;

  @BeforeEach
  void findCases() {
    String data = System.getenv("VENTRAL_TEST_DATA");
    assumeTrue(data != null, "VENTRAL_TEST_DATA is not set");
    cases = Path.of(data, "cases").toAbsolutePath();
    output = folder.resolve("out.npy");
  }

  @Test
  void splitFoldersAreRefusedWithTheFolderToGive() throws Exception {
    ventral("train", "split-folders", "-o", folder.resolve("model.ventral"))
        .refused("such as " + Path.of("split-folders", "train"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "kaggle-ids/labels.csv",
        "kaggle-ids/with-extension.csv",
        "one-hot/truth.csv",
        "one-hot/diagnosis.csv",
        "excel/unicode.txt"
      })
  void aListGivesItsImagesAndClasses(String list) throws Exception {
    JsonNode found = ventral("scan", list, "--json").json();
    assertThat(found.get("images").asInt()).isEqualTo(12);
    assertThat(found.get("classes").values()).extracting(JsonNode::asInt).containsExactly(4, 4, 4);
  }

  @Test
  void everyCopyOfTheSpectraGivesTheSameCodes() throws Exception {
    Array expected = written(omp("truth.npy"));
    assertThat(expected.shape()).isEqualTo(Shape.of(30, 3));

    omp("wavelength-header.csv").refused("line 1", "--header");
    omp("header-from-1.csv").refused("line 1", "--header");
    assertClose(written(omp("wavelength-header.csv", "--header")), expected);
    assertClose(written(omp("index-wavelengths.csv")), expected);
  }

  @ParameterizedTest
  @CsvSource({"sample-id-names.csv, 3, 30, 16", "r-table.csv, 1, 2, 2", "fortran.csv, 1, 2, 2"})
  void aTableHasItsTrueShape(String table, int atoms, int signals, int length) throws Exception {
    Run run = ksvd("matrices/" + table, atoms);
    assertThat(written(run).shape()).isEqualTo(Shape.of(atoms, length));
    assertThat(run.err()).contains("%d signals of length %d".formatted(signals, length));
  }

  @Test
  void oneColumnOfDecimalCommasIsRefused() throws Exception {
    ksvd("matrices/one-column-decimal-comma.csv", 1).refused("line 2", "--decimal-comma");
  }

  @Test
  void signalsAsColumnsGiveTheSameAtomsOnceThatIsSaid() throws Exception {
    Array expected = written(ksvd("columns/signals-as-rows.npy", 16));

    ksvd("columns/signals-as-columns.csv", 16).refused("--columns");
    // The table is rounded, which decides ties and so the order of the atoms.
    assertClose(
        sorted(written(ksvd("columns/signals-as-columns.csv", 16, "--columns"))), sorted(expected));
    assertThat(written(ksvd("columns/signals.mat", 16, "--columns"))).isEqualTo(expected);
  }

  /** The tables hold five or six digits. */
  private static void assertClose(Array actual, Array expected) {
    assertThat(actual.data()).containsExactly(expected.data(), within(1e-4f));
  }

  private static Array sorted(Array atoms) {
    return Array.ofRows(
        IntStream.range(0, atoms.shape().rows())
            .mapToObj(atoms::row)
            .sorted(Arrays::compare)
            .toArray(float[][]::new));
  }

  private Array written(Run run) throws Exception {
    run.succeeded();
    return Samples.matrix(output);
  }

  private Run omp(String signals, Object... flags) throws Exception {
    return coding(flags, "omp", "matrices/peaks.npy", "matrices/" + signals);
  }

  private Run ksvd(String signals, int atoms, Object... flags) throws Exception {
    return coding(flags, "ksvd", signals, "--atoms", atoms);
  }

  private Run coding(Object[] flags, Object... command) throws Exception {
    Object[] common = {"--sparsity", 1, "-o", output};
    return ventral(Stream.of(command, common, flags).flatMap(Stream::of).toArray());
  }

  private Run ventral(Object... args) throws Exception {
    return Program.ventral(cases, args).run();
  }
}
