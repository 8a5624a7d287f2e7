package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.job.Job;
import dev.ventral.sparse.Ksvd;
import dev.ventral.sparse.MatrixFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class MatrixCommandsTest {
  @TempDir Path here;
  Path atoms;
  Path signals;

  @BeforeEach
  void writeMatrices() throws IOException {
    atoms = Files.writeString(here.resolve("atoms.csv"), "2,0,0\n0,1,0\n0,0,1\n0,1,1\n");
    signals = Files.writeString(here.resolve("signals.csv"), "4,0,0.25\n0,3,3\n");
  }

  @Test
  void ompCodesForTheAtomsAsGiven() throws IOException {
    Path codes = here.resolve("codes.npy");
    JsonNode result = Run.of("omp", atoms, signals, "--sparsity", 2, "-o", codes, "--json").json();
    assertThat(result.get("count").asInt()).isEqualTo(2);
    assertThat(result.get("seconds").asDouble()).isPositive();
    assertThat(result.get("engine").asString()).isNotEqualTo("auto");
    assertThat(Samples.matrix(codes).data())
        .containsExactly(new float[] {2, 0, 0.25f, 0, 0, 0, 0, 3}, within(1e-5f));

    Run.of("omp", atoms, signals, "--sparsity", 2, "--tolerance", 0.1, "-o", codes).succeeded();
    assertThat(Samples.matrix(codes).row(0)).containsExactly(2, 0, 0, 0);
  }

  @Test
  void aMaxErrorNeedsNoSparsity() throws IOException {
    Path out = here.resolve("out.npy");

    Run.of("omp", atoms, signals, "--max-error", 4.1, "-o", out).succeeded();
    assertThat(Samples.matrix(out).data())
        .containsExactly(new float[] {0, 0, 0, 0, 0, 0, 0, 3}, within(1e-5f));
    Run.of("ksvd", signals, "--atoms", 1, "--max-error", 4.1, "-o", out).succeeded();
    assertThat(Samples.matrix(out).data())
        .containsExactly(new float[] {0, 0.7071f, 0.7071f}, within(1e-4f));

    Run.of("omp", atoms, signals, "-o", out).refused("--sparsity", "--max-error");
    Run.of("omp", atoms, signals, "--max-error", -1, "-o", out).refused("max error -1");
    Run.of("ksvd", signals, "--atoms", 1, "--max-error", 0, "-o", out).refused("above 0");
  }

  @Test
  void ksvdResumesFromItsCache() {
    Path out = here.resolve("out.npy");
    Object[] command = {
      "ksvd", atoms, "--atoms", 2, "--sparsity", 1, "--cache", here.resolve("cache"), "-o", out
    };

    assertThat(Run.of(command).succeeded().err()).contains("1 of 50", "50 of 50");
    assertThat(Run.of(command).succeeded().err()).doesNotContain("49 of 50").contains("50 of 50");
  }

  @Test
  void ksvdShowsEveryIterationAndPassesOnEveryFlag() throws IOException {
    Array rows = Array.zeros(Shape.of(60, 3));
    RandomGenerator random = new SplittableRandom(1);
    IntStream.range(0, 180).forEach(i -> rows.data()[i] = random.nextFloat(-1, 1));
    MatrixFile.write(rows, signals);
    Path learned = here.resolve("learned.npy");
    Run run =
        Run.of(
            "ksvd",
            signals,
            "--atoms",
            4,
            "--sparsity",
            2,
            "--iterations",
            3,
            "--incoherence",
            0.2,
            "--samples",
            40,
            "--init",
            atoms,
            "--update",
            "sequential",
            "--seed",
            5,
            "-o",
            learned,
            "--json");
    assertThat(run.json().get("count").asInt()).isEqualTo(40);
    assertThat(run.err().lines().skip(2))
        .hasSize(3)
        .allMatch(line -> line.matches(".*\\d of 3.*error .*coherence .*replaced \\d"));
    Ksvd expected =
        Ksvd.of(4, 2)
            .withIterations(3)
            .withIncoherence(0.2)
            .withSamples(40)
            .withInitial(Samples.matrix(atoms))
            .withUpdate(Ksvd.Update.SEQUENTIAL);
    assertThat(Samples.matrix(learned))
        .isEqualTo(expected.learn(rows, Job.defaults().withSeed(5)).atoms());
  }

  @Test
  void badMatricesAreRefusedAndLeaveNothing() throws IOException {
    Path codes = here.resolve("out/codes.npz");
    Run.of("omp", atoms, signals, "--sparsity", 5, "-o", codes).refused("sparsity 5");
    Run.of("omp", atoms, here.resolve("absent.npy"), "--sparsity", 1, "-o", codes)
        .refused("absent.npy", "no such file");
    Run.of("omp", atoms, signals, "--sparsity", 1, "--tolerance", "NaN", "-o", codes)
        .refused("NaN");
    Run.of("omp", atoms, signals, "--sparsity", 1, "-o", here.resolve("out/codes.txt"))
        .refused(".npz");
    Run.of(
            "omp",
            atoms,
            Files.writeString(signals, "1,2\n3,4\n5,6\n"),
            "--sparsity",
            1,
            "-o",
            codes)
        .refused("transposed");
    Run.of(
            "omp",
            atoms,
            Files.writeString(signals, "1,2,3\n1,nan,3\n"),
            "--sparsity",
            1,
            "-o",
            codes)
        .refused("line 2", "nan");
    assertThat(codes.getParent()).isEmptyDirectory();
  }

  @Test
  void bothCommandsSayWhatShapeTheyRead() {
    Run omp = Run.of("omp", atoms, signals, "--sparsity", 1, "-o", here.resolve("c.npy"), "--json");
    assertThat(omp.json().get("shape")).hasToString("[2,3]");
    assertThat(omp.err()).contains("2 signals of length 3 from " + signals, "4 atoms of length 3");
    Run ksvd = Run.of("ksvd", atoms, "--atoms", 2, "--sparsity", 1, "-o", here.resolve("d.npy"));
    assertThat(ksvd.succeeded().err()).contains("4 signals of length 3");
  }

  @Test
  void signalsThatMayBeColumnsAreNotLearnedFromUnasked() throws IOException {
    Files.writeString(signals, "3,0,6,0,9\n4,2,8,7,12\n");
    Path learned = here.resolve("d.npy");
    Run.of("ksvd", signals, "--atoms", 2, "--sparsity", 1, "-o", learned).refused("--columns");

    Run.of("ksvd", signals, "--atoms", 2, "--sparsity", 1, "-o", learned, "--no-columns")
        .succeeded();
    assertThat(Samples.matrix(learned).shape()).isEqualTo(Shape.of(2, 5));
    Run.of("ksvd", signals, "--atoms", 2, "--sparsity", 1, "-o", learned, "--columns").succeeded();
    assertThat(Samples.matrix(learned).shape()).isEqualTo(Shape.of(2, 2));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0.6,0.8/0.0,1.0|--json",
        "0.6,0.0/0.8,1.0|--json",
        "0.6,0.8/0.0,1.0/1.0,0.0|--json",
        "0.6,0.0,1.0/0.8,1.0,0.0|--json",
        "0.6,-0.8/0.8,0.6|--dictionary-columns",
        "0.6,0.8/-0.8,0.6|--no-dictionary-columns"
      })
  void withColumnsTheAtomsAreReadTheWayThatFits(String dictionary, String flag) throws IOException {
    Files.writeString(atoms, dictionary.replace('/', '\n'));
    Files.writeString(signals, "3.0,6.0,-3.0\n4.0,8.0,-4.0\n");
    Path codes = here.resolve("c.npy");

    Run.of("omp", atoms, signals, "--sparsity", 1, "-o", codes, "--columns", flag).succeeded();

    assertThat(Samples.matrix(codes).get(1, 0)).isCloseTo(10, within(1e-4f));
    if (!flag.equals("--json")) {
      Run.of("omp", atoms, signals, "--sparsity", 1, "-o", codes, "--columns").refused(flag);
    }
  }

  @Test
  void eachFileHasItsOwnFlags() throws IOException {
    Files.writeString(atoms, "400,420,440\n1.0,0.0,0.0\n0.0,1.0,0.0\n");
    Path codes = here.resolve("c.npy");
    Run.of("omp", atoms, signals, "--sparsity", 1, "-o", codes)
        .refused("atoms.csv, line 1", "--dictionary-header", "--no-dictionary-header");
    Run.of("omp", atoms, atoms, "--sparsity", 1, "-o", codes, "--dictionary-header", "--header")
        .succeeded();
    assertThat(Samples.matrix(codes).data()).containsExactly(1, 0, 0, 1);
    Run.of("omp", atoms, signals, "--sparsity", 1, "-o", codes, "--dictionary-header").succeeded();
    assertThat(Samples.matrix(codes).data()).containsExactly(4, 0, 0, 3);
  }

  @Test
  void anInputIsNeverOverwritten() {
    Run.of("ksvd", signals, "--atoms", 2, "--sparsity", 1, "-o", signals)
        .refused("replace an input");
    assertThat(signals).hasContent("4,0,0.25\n0,3,3\n");
  }
}
