package dev.ventral.model;

import static dev.ventral.image.Pictures.write;
import static dev.ventral.internal.io.Programs.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.Image;
import dev.ventral.image.ImageSource;
import dev.ventral.image.Pictures;
import dev.ventral.internal.io.Programs;
import dev.ventral.job.Job;
import dev.ventral.job.Listener;
import dev.ventral.job.Skipped;
import dev.ventral.sparse.MatrixFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FeatureFilesTest {
  private static final String RECIPE =
      """
      [layer.input]
      type = "input"
      size = "none"
      color = "rgb"
      """;

  @TempDir Path folder;
  private final List<Skipped> skipped = new CopyOnWriteArrayList<>();
  private final Job job =
      Job.defaults()
          .withEngine("reference")
          .withListener(
              new Listener() {
                @Override
                public void skipped(Skipped file) {
                  skipped.add(file);
                }
              });
  private Dataset dataset;

  @BeforeEach
  void writeImages() throws IOException {
    byte[] whole = Files.readAllBytes(write(folder, "data/=cat/a.png"));
    Files.write(folder.resolve("data/=cat/cut.png"), Arrays.copyOf(whole, 100));
    Files.createFile(folder.resolve("data/=cat/empty.png"));
    write(folder, "data/dog/b, c.png");
    dataset = Dataset.read(Path.of("").toAbsolutePath().relativize(folder.resolve("data")));
  }

  @Test
  void rowsAndLabelsStayAlignedAndTheListReadsBack() throws IOException {
    assertThat(extract(dataset, "out/x.npy", job)).isEqualTo(2);

    assertThat(skipped).hasSize(2);
    assertThat(folder.resolve("out/x.csv"))
        .hasContent("path,label\n../data/=cat/a.png,\"'=cat\"\n\"../data/dog/b, c.png\",dog\n");
    Dataset listed = Dataset.read(folder.resolve("out/x.csv"));
    assertThat(listed.classes()).containsExactly("=cat", "dog");
    try (MatrixFile rows = MatrixFile.open(folder.resolve("out/x.npy"))) {
      for (int i = 0; i < 2; i++) {
        assertThat(rows.read().row(i)).isEqualTo(Pictures.pixels(listed.images().get(i)).data());
      }
    }
  }

  @Test
  void numpyReadsEveryForm() throws Exception {
    for (String target : List.of("x.npy", "x.libsvm", "maps")) {
      extract(dataset, target, job);
    }
    assertThat(Dataset.read(folder.resolve("maps/index.csv")).size()).isEqualTo(2);
    String printed =
        Programs.python(
            folder,
            """
            import csv, numpy as np
            x = np.load("x.npy")
            for row, entry, line in zip(x, csv.DictReader(open("maps/index.csv")), open("x.libsvm")):
                image = np.load("maps/" + entry["file"])["input"]
                label, *pairs = line.split()
                values = np.zeros_like(row)
                for at, value in (pair.split(":") for pair in pairs):
                    values[int(at) - 1] = float(value)
                assert np.array_equal(row, image.ravel()) and np.array_equal(row, values)
                print(label, image.shape, x.dtype)
            """);
    assertThat(printed.lines()).containsExactly("1 (8, 12, 3) float32", "2 (8, 12, 3) float32");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out/x.npy", "out/x.libsvm", "out"})
  void aFailedRunLeavesTheOlderOutputAndASoundOneReplacesIt(String target) throws IOException {
    Files.writeString(Files.createDirectory(folder.resolve("out")).resolve("notes.txt"), "mine");
    extract(dataset, target, job);
    Map<String, String> older = contents();
    Dataset.Entry other = new Dataset.Entry(ImageSource.of(write(folder, "other.png")), null);
    Dataset.Entry cut = dataset.entries().get(1);

    assertThatThrownBy(() -> extract(Dataset.of(List.of(other, cut)), target, job.withStrict(true)))
        .hasMessageContaining("cut.png");
    assertThatThrownBy(() -> extract(Dataset.of(List.of(cut)), target, job))
        .hasMessageContaining("none of the images");
    assertThat(contents()).isEqualTo(older);

    extract(Dataset.of(List.of(other)), target, job);
    assertThat(contents()).isNotEqualTo(older).hasSize(target.endsWith("libsvm") ? 2 : 4);
    extract(dataset, target, job);
    assertThat(contents()).isEqualTo(older);
  }

  @Test
  void theUsersOwnFilesAreNeverOverwritten() throws IOException {
    String text = "file,class\ndata/=cat/a.png,cat\n";
    Path list = Files.writeString(folder.resolve("index.csv"), text);

    assertThatThrownBy(() -> extract(Dataset.read(list), "index.npy", job))
        .hasMessageContaining("input list");
    assertThatThrownBy(() -> extract(dataset, ".", job))
        .hasMessageContaining("would be overwritten");
    assertThatThrownBy(() -> extract(dataset, "index.npy", job))
        .hasMessageContaining("would be overwritten");
    assertThatThrownBy(() -> extract(dataset, "features.csv", job))
        .hasMessageContaining(".npy or .libsvm");
    assertThat(list).hasContent(text);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aListThatLooksLikeOursIsKeptWhetherOrNotTheMatrixExists(boolean matrixExists)
      throws IOException {
    String text = "path,label\ndata/=cat/a.png,tabby\n";
    Path list = Files.writeString(folder.resolve("x.csv"), text);
    if (matrixExists) {
      Files.createFile(folder.resolve("x.npy"));
    }

    assertThatThrownBy(() -> FeatureFiles.checkTarget(dataset, folder.resolve("x.npy")))
        .hasMessageContainingAll("x.csv", "nothing shows");
    assertThatThrownBy(() -> extract(dataset, "x.npy", job)).hasMessageContaining("x.csv");

    assertThat(list).hasContent(text);
    assertThat(skipped).as("no image was read").isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"out/x.npy, .csv", "out, .csv", "out, .npz"})
  void aFileThatWasEditedSinceIsKept(String target, String ending) throws IOException {
    extract(dataset, target, job);
    String edited =
        names(folder.resolve("out")).stream()
            .filter(name -> name.endsWith(ending))
            .findFirst()
            .orElseThrow();
    Files.writeString(folder.resolve("out").resolve(edited), "\n", StandardOpenOption.APPEND);
    Map<String, String> before = contents();

    assertThatThrownBy(() -> extract(dataset, target, job))
        .hasMessageContainingAll(edited, "changed since");

    assertThat(contents()).isEqualTo(before);
  }

  @Test
  void aFileThatIsOnlyNamedLikeAMapIsKept() throws IOException {
    Path mine = Files.createDirectory(folder.resolve("out")).resolve("000007-0badf00d.npz");
    Files.writeString(mine, "mine");

    extract(dataset, "out", job);

    assertThat(mine).hasContent("mine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out/x.npy", "out"})
  void aSecondWriterIsRefusedWhileTheFirstWorks(String target) throws IOException {
    List<Throwable> second = new CopyOnWriteArrayList<>();
    Listener intruder =
        new Listener() {
          @Override
          public void skipped(Skipped file) {
            if (file.path().endsWith("cut.png")) {
              second.add(catchThrowable(() -> extract(dataset, target, job)));
            }
          }
        };

    assertThat(extract(dataset, target, job.withListener(intruder))).isEqualTo(2);

    assertThat(second).hasSize(1);
    assertThat(second.get(0)).hasMessageContaining("another run is writing");
    assertThat(extract(dataset, target, job)).isEqualTo(2);
  }

  @Test
  void racingRunsNeverLeaveTheMatrixOfOneBesideTheListOfAnother() throws Exception {
    Dataset.Entry image = dataset.entries().get(0);
    for (int round = 0; round < 10; round++) {
      List<CompletableFuture<Throwable>> runs = new ArrayList<>();
      for (int rows = 1; rows <= 3; rows++) {
        Dataset images = Dataset.of(Collections.nCopies(rows, image));
        runs.add(
            CompletableFuture.supplyAsync(
                () -> catchThrowable(() -> extract(images, "x.npy", job)),
                task -> new Thread(task).start()));
      }

      assertThat(runs.stream().map(CompletableFuture::join))
          .containsNull()
          .allMatch(failure -> failure == null || failure.toString().contains("another run"));
      try (MatrixFile matrix = MatrixFile.open(folder.resolve("x.npy"))) {
        assertThat(matrix.count()).isEqualTo(Dataset.read(folder.resolve("x.csv")).size());
      }
    }
  }

  @Test
  void rowsOfUnequalLengthAreRefused() {
    Dataset.Entry small =
        new Dataset.Entry(ImageSource.of("small", Image.ofBytes(1, 1, 1, new byte[1])), null);
    Dataset mixed = Dataset.of(List.of(dataset.entries().get(0), small));
    assertThatThrownBy(() -> extract(mixed, "x.npy", job))
        .hasMessageContainingAll("small gives 3 values", "288");
    assertThat(folder.resolve("x.npy")).doesNotExist();
  }

  private long extract(Dataset images, String target, Job conditions) throws IOException {
    Model model = new Trainer(conditions).withoutImages(Recipe.parse(RECIPE), "input");
    try (Predictor predictor = model.open(conditions)) {
      return FeatureFiles.write(predictor, images, "input", folder.resolve(target));
    }
  }

  private Map<String, String> contents() throws IOException {
    Map<String, String> contents = new TreeMap<>();
    for (String name : names(folder.resolve("out"))) {
      contents.put(name, ImageSource.of(folder.resolve("out").resolve(name)).digest());
    }
    return contents;
  }
}
