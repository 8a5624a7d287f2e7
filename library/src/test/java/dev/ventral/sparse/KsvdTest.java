package dev.ventral.sparse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.Window;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.sparse.Atoms;
import dev.ventral.job.Job;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KsvdTest {
  private static final Planted PLANTED = Planted.of(60, 30, 3, 6000, 7);
  private static final Job JOB = Job.defaults();

  @ParameterizedTest
  @EnumSource(Ksvd.Update.class)
  void recoversAPlantedDictionary(Ksvd.Update update) {
    Dictionary learned = Ksvd.of(60, 3).withUpdate(update).learn(PLANTED.signals(), JOB);
    assertThat(PLANTED.recoveredBy(learned.atoms())).isGreaterThanOrEqualTo(0.85);
    assertThat(Arrays.stream(Atoms.norms(learned.atoms())))
        .allSatisfy(norm -> assertThat(norm).isCloseTo(1, within(1e-5)));
    assertThat(learned.history()).hasSize(50);
  }

  @ParameterizedTest
  @EnumSource(Ksvd.Update.class)
  void incoherenceLowersCoherenceOnImagePatches(Ksvd.Update update) throws IOException {
    String data = System.getenv("VENTRAL_TEST_DATA");
    assumeTrue(data != null, "VENTRAL_TEST_DATA is not set");
    Array patches = patches(Path.of(data, "caltech101"));
    Ksvd ksvd = Ksvd.of(75, 5).withUpdate(update).withIterations(20).withSamples(10_000);
    Dictionary.Iteration plain = ksvd.learn(patches, JOB).history().get(19);
    Dictionary.Iteration incoherent =
        ksvd.withIncoherence(0.1).learn(patches, JOB).history().get(19);
    assertThat(incoherent.coherence()).isLessThan(0.75 * plain.coherence());
    assertThat(incoherent.error()).isLessThan(1.05 * plain.error());
  }

  @Test
  void duplicateAtomsAreReplacedExceptAfterTheLastIteration() {
    float[][] start =
        IntStream.range(0, 60)
            .mapToObj(atom -> PLANTED.atoms().row(Math.min(atom, 54)))
            .toArray(float[][]::new);
    Ksvd ksvd = Ksvd.of(60, 3).withInitial(Array.ofRows(start));
    assertThat(ksvd.withIterations(2).learn(PLANTED.signals(), JOB).history())
        .extracting(Dictionary.Iteration::replaced)
        .containsExactly(5, 0);
    assertThat(PLANTED.recoveredBy(ksvd.withIterations(20).learn(PLANTED.signals(), JOB).atoms()))
        .isGreaterThan(0.95);
  }

  @Test
  void resultDependsOnTheSeedButNotOnThreadsOrScale() {
    Ksvd ksvd = Ksvd.of(60, 3).withIterations(4).withIncoherence(0.1).withSamples(3000);
    Dictionary expected = ksvd.learn(PLANTED.signals(), JOB.withThreads(1));
    assertThat(ksvd.learn(PLANTED.signals(), JOB.withThreads(2))).isEqualTo(expected);
    assertThat(ksvd.learn(Planted.scaled(PLANTED.signals(), 0x1p-90), JOB)).isEqualTo(expected);
    assertThat(ksvd.learn(PLANTED.signals(), JOB.withSeed(1))).isNotEqualTo(expected);
  }

  @Test
  void mostlyZeroSignalsStillGiveUnitAtoms() {
    Array signals = Array.zeros(Shape.of(50, 8));
    Arrays.fill(signals.data(), 0, 24, 1);
    Array atoms = Ksvd.of(6, 2).withIterations(3).learn(signals, JOB).atoms();
    assertThat(Arrays.stream(Atoms.norms(atoms)))
        .allSatisfy(norm -> assertThat(norm).isCloseTo(1, within(1e-5)));
  }

  @Test
  void badInputIsRefusedWithItsValues() {
    assertThatThrownBy(() -> Ksvd.of(5, 6)).hasMessageContaining("sparsity 6 does not fit 5 atoms");
    assertThatThrownBy(() -> Ksvd.of(5, 2).withIncoherence(Double.NaN)).hasMessageContaining("NaN");
    assertThatThrownBy(() -> Ksvd.of(60, 31).learn(PLANTED.signals(), JOB))
        .hasMessageContaining("choose 1 to 30");
    assertThatThrownBy(() -> Ksvd.of(60, 3).learn(Array.zeros(Shape.of(30, 6000)), JOB))
        .hasMessageContaining("transposed");
    assertThatThrownBy(() -> Ksvd.of(60, 3).learn(Array.zeros(Shape.of(100, 30)), JOB))
        .hasMessageContaining("every signal is zero");
    assertThatThrownBy(
            () ->
                Ksvd.of(60, 3)
                    .withInitial(Array.zeros(Shape.of(30, 60)))
                    .learn(PLANTED.signals(), JOB))
        .hasMessageContaining("transposed");
  }

  private static Array patches(Path caltech) throws IOException {
    List<Array> images = new ArrayList<>();
    for (String label :
        List.of(
            "ant", "bonsai", "camera", "dolphin", "ferry", "lotus", "panda", "pizza", "rhino",
            "watch")) {
      images.add(
          ImageSource.of(caltech.resolve(label).resolve("image_0001.jpg"))
              .read(image -> image.fit(300, 1)));
    }
    try (Engine engine = JOB.openEngine();
        Scope scope = engine.newScope()) {
      Tensor windows =
          scope.apply(
              new Gather(Window.of(5, 5), new Conditioning(true, Conditioning.Divisor.CONSTANT, 1)),
              scope.upload(images));
      return Array.ofRows(
          IntStream.range(0, images.size())
              .mapToObj(windows::read)
              .flatMap(rows -> IntStream.range(0, rows.shape().rows()).mapToObj(rows::row))
              .toArray(float[][]::new));
    }
  }
}
