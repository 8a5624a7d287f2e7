package dev.ventral.image;

import static dev.ventral.image.Inputs.JOB;
import static dev.ventral.image.Inputs.assertShows;
import static dev.ventral.image.Inputs.levels;
import static dev.ventral.image.Inputs.seenBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.internal.io.Npy;
import dev.ventral.internal.io.Programs;
import dev.ventral.model.FeatureFiles;
import dev.ventral.model.Model;
import dev.ventral.model.Predictor;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NpyStackTest {
  @TempDir Path folder;

  @Test
  void everyTypeOrderAndLayoutGivesTheSamePictures() throws Exception {
    List<String> bands = IntStream.range(0, 6).mapToObj(n -> Arrays.toString(levels(n))).toList();
    Programs.python(
        folder,
        """
        import numpy as np
        first = np.array(%s).reshape(2, 3, 8, 8)
        layouts = {"gray": first[:, 0], "one": first[:, 0, ..., None], "first": first,
                   "last": first.transpose(0, 2, 3, 1)}
        ranges = {"u1": (0, 255), "i1": (-128, 127), ">u2": (0, 4095), "i4": (-510, 0),
                  "u8": (0, 255), "f2": (0, 255), ">f4": (-1, 1), "f8": (1e6, 1e6 + 32)}
        for name, levels in layouts.items():
            for kind, (low, high) in ranges.items():
                values = low + levels * (high - low)
                values = values if "f" in kind else values.round()
                for order in "CF":
                    np.save(f"{name}-{kind[-2:]}-{order}.npy", np.array(values, kind, order=order))
        """
            .formatted(bands));
    assertThat(Programs.names(folder)).hasSize(64);
    for (String name : Programs.names(folder)) {
      List<ImageSource> images = Dataset.read(folder.resolve(name)).images();
      assertThat(images).as(name).hasSize(2);
      float[] second = seenBy(Inputs.learnedFrom(images), images.get(1));
      if (name.startsWith("gray") || name.startsWith("one")) {
        assertShows(second, levels(3));
      } else {
        assertShows(second, levels(3), levels(4), levels(5));
      }
    }
  }

  @Test
  void trueIsWhite() throws Exception {
    Programs.python(folder, "import numpy as np; np.save('mask', np.arange(6)[None, None] > 3)");
    assertShows(
        Inputs.seen(Dataset.read(folder.resolve("mask.npy")).images().get(0)),
        new double[] {0, 0, 0, 0, 1, 1});
  }

  @ParameterizedTest
  @CsvSource({"rows.npy, rows.csv", "maps, maps/index.csv"})
  void imagesKeepTheirOrderAndTheIndexOfAnOutputReadsBack(String output, String index)
      throws IOException {
    Dataset stack = Dataset.read(stack("stimuli.npy", 12, 5, 6));
    write(stack, output);

    List<ImageSource> listed = Dataset.read(folder.resolve(index)).images();
    assertThat(listed).hasSize(12);
    for (int i = 0; i < listed.size(); i++) {
      assertThat(listed.get(i).name()).endsWith("stimuli.npy[" + i + "]");
      assertThat(Pictures.pixels(listed.get(i)).get(0, 0)).isEqualTo(30 * i / 360f);
    }
  }

  @Test
  void aListLabelsSingleImagesOrWholeStacks() throws IOException {
    stack("a.npy", 3, 5, 6);
    stack("b.npy", 2, 5, 6);
    Path list = folder.resolve("list.csv");
    Files.writeString(list, "path,label\na.npy[2],cat\na.npy[3],cat\nb.npy,dog\n");
    Dataset images = Dataset.read(list);
    assertThat(images.entries())
        .extracting(entry -> entry.image().placeInFile() + entry.label())
        .containsExactly("[2]cat", "[0]dog", "[1]dog");
    assertThat(images.skipped().get(0).reason()).contains("3 images, counted from 0");
  }

  @Test
  void anOutputNeverReplacesItsStack() throws IOException {
    Dataset stack = Dataset.read(stack("stimuli.npy", 2, 5, 6));
    assertThatThrownBy(() -> write(stack, "stimuli.npy")).hasMessageContaining("input stack");
  }

  @Test
  void whatIsNoWholeStackIsRefused() throws IOException {
    for (Path other : List.of(stack("matrix.npy", 5, 6), stack("photo.npy", 5, 6, 3))) {
      assertThatThrownBy(() -> Dataset.read(other))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("count x height x width", "image[None]");
    }
    Path cut = stack("cut.npy", 2, 5, 6);
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), (int) Files.size(cut) - 1));
    assertThatThrownBy(() -> Dataset.read(cut)).hasMessageContaining("cut short");
  }

  /** Writes values that rise from 0 towards 1. */
  private Path stack(String name, int... extents) throws IOException {
    Array values = Array.zeros(Shape.of(extents));
    for (int i = 0; i < values.data().length; i++) {
      values.data()[i] = i / (float) values.data().length;
    }
    try (OutputStream out = Files.newOutputStream(folder.resolve(name))) {
      Npy.write(values, out);
    }
    return folder.resolve(name);
  }

  private void write(Dataset images, String target) throws IOException {
    Model model = Inputs.learnedFrom(images.images());
    try (Predictor predictor = model.open(JOB)) {
      FeatureFiles.write(predictor, images, "input", folder.resolve(target));
    }
  }
}
