package dev.ventral.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelFileTest {
  private static final Model MODEL =
      new Trainer(Job.defaults().withSeed(-1L << 40))
          .train(
              Gratings.TINY.set("a2-codes.examples=0"),
              Dataset.of(
                  Gratings.dataset(0, 3).entries().stream()
                      .map(entry -> new Dataset.Entry(entry.image(), "=\"猫 <" + entry.label()))
                      .toList()));

  @TempDir Path folder;
  private Path file;

  @BeforeEach
  void save() throws IOException {
    file = folder.resolve("m.ventral");
    MODEL.save(file);
  }

  private void edit(String entry, UnaryOperator<String> change) throws IOException {
    try (FileSystem zip = FileSystems.newFileSystem(file)) {
      Path path = zip.getPath(entry);
      Files.writeString(
          path,
          change.apply(Files.readString(path, StandardCharsets.ISO_8859_1)),
          StandardCharsets.ISO_8859_1);
    }
  }

  private void assertRefused(String reason) {
    assertThatThrownBy(() -> Model.load(file))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("m.ventral")
        .hasMessageContaining(reason);
  }

  @Test
  void aModelComesBackWholeAndSavesToTheSameBytes() throws IOException {
    Model loaded = Model.load(file);
    assertThat(TrainerTest.arrays(loaded)).isEqualTo(TrainerTest.arrays(MODEL));
    assertThat(loaded)
        .extracting(Model::recipe, Model::labels, Model::seed, Model::provenance)
        .containsExactly(MODEL.recipe(), MODEL.labels(), MODEL.seed(), MODEL.provenance());
    loaded.save(folder.resolve("again.ventral"));
    assertThat(folder.resolve("again.ventral")).hasSameBinaryContentAs(file);
  }

  @Test
  void reindentingAndRezippingAreHarmless() throws IOException {
    edit("manifest.json", json -> json.replace("\n", "\r\n "));
    assertThat(Model.load(file).labels()).isEqualTo(MODEL.labels());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "\"format\" : 2 | \"format\" : 3 | format 3, which is newer",
        "\"size\" : 56 | \"size\" : 57 | manifest.json has been altered",
        "class1 | class7 | manifest.json has been altered",
        "\"layers\" | layers | not a whole Ventral model"
      })
  void anAlteredManifestIsRefusedByName(String before, String after, String reason)
      throws IOException {
    edit("manifest.json", json -> json.replace(before, after));
    assertRefused(reason);
  }

  @Test
  void anAlteredArrayIsRefusedByName() throws IOException {
    edit("a2-codes/atoms.npy", npy -> npy.replaceFirst("\\(24, ", "(94, "));
    assertRefused("a2-codes/atoms.npy has been altered");
  }

  @Test
  void alteredDigestsAreRefusedByName() throws IOException {
    edit("classifier.digests", digests -> digests.substring(8));
    assertRefused("classifier.digests has been altered");
  }

  @Test
  void aCutFileIsRefused() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    for (int length : List.of(0, 3, bytes.length / 2, bytes.length - 1)) {
      Files.write(file, Arrays.copyOf(bytes, length));
      assertRefused("cut short");
    }
  }

  @Test
  void aFlippedBitIsRefusedOrHarmless() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    SplittableRandom random = new SplittableRandom(1);
    int refused = 0;
    for (int trial = 0; trial < 200; trial++) {
      byte[] damaged = bytes.clone();
      // The manifest and the zip's directory lie at the end.
      damaged[bytes.length - 1 - random.nextInt(trial % 4 == 0 ? bytes.length : 3000)] ^=
          (byte) (1 << random.nextInt(8));
      Files.write(file, damaged);
      try {
        Model loaded = Model.load(file);
        assertThat(TrainerTest.arrays(loaded)).isEqualTo(TrainerTest.arrays(MODEL));
        assertThat(loaded.recipe()).isEqualTo(MODEL.recipe());
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageContaining("m.ventral");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(100);
  }
}
