package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.Npy;
import dev.ventral.sparse.MatrixFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several layers of a stack of stimuli, whose values run from 20 to 40. */
class ExtractLayersTest {
  @TempDir Path folder;
  private Path stimuli;

  @BeforeEach
  void writeStimuli() throws IOException {
    Array values = Array.zeros(Shape.of(2, 20, 24));
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < values.data().length; i++) {
      values.data()[i] = 20 + 5 * random.nextInt(5);
    }
    stimuli = folder.resolve("stimuli.npy");
    try (OutputStream out = Files.newOutputStream(stimuli)) {
      Npy.write(values, out);
    }
  }

  @Test
  void aFolderGetsEveryLayerInTheOrderGiven() throws IOException {
    Path model = folder.resolve("model.ventral");
    withSmallHmax("learn", stimuli, "-o", model).succeeded();
    Path maps = folder.resolve("maps");
    Run.of(
            "extract",
            stimuli,
            "--model",
            model,
            "--layer=c2",
            "--layer=s2",
            "--layer=c1",
            "-o",
            maps)
        .succeeded();

    Map<String, Array> arrays = MapFiles.read(maps).get(stimuli + "[1]");
    assertThat(arrays.keySet())
        .containsExactly("c2", "s2.size2-band0", "s2.size2-band1", "c1.band0", "c1.band1");
    assertThat(arrays.get("s2.size2-band0").shape()).isEqualTo(Shape.of(5, 6, 3));
  }

  @Test
  void aRowJoinsTheLayersAndTheRangeComesFromTheImagesGiven() throws IOException {
    Path rows = folder.resolve("rows.npy");
    withSmallHmax("extract", stimuli, "--layer=input", "--layer=c1", "-o", rows).succeeded();
    try (MatrixFile file = MatrixFile.open(rows)) {
      assertThat(file.length()).isEqualTo(20 * 24 + 4 * (5 * 6 + 4 * 5));
      assertThat(Arrays.copyOf(file.read().row(0), 20 * 24)).containsOnly(0, 0.25f, 0.5f, 0.75f, 1);
    }
  }

  private static Run withSmallHmax(Object... args) {
    List<Object> all = new ArrayList<>(List.of(args));
    all.addAll(List.of("--preset=hmax", "--engine=reference", "--set=input.size=none"));
    all.addAll(List.of("--set=s1.scales=4", "--set=c2.windows=2", "--set=c2.count=3"));
    return Run.of(all.toArray());
  }
}
