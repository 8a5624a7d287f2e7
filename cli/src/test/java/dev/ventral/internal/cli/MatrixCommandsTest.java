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
    assertThat(run.err().lines())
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
  void anInputIsNeverOverwritten() {
    Run.of("ksvd", signals, "--atoms", 2, "--sparsity", 1, "-o", signals)
        .refused("replace an input");
    assertThat(signals).hasContent("4,0,0.25\n0,3,3\n");
  }
}
