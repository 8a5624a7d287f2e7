package dev.ventral.internal.cli;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.sparse.MatrixFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opens the files that a command line names. Whatever fails here is the user's to mend. */
final class Arguments {
  private Arguments() {}

  interface Opening<T> {
    T open() throws IOException;
  }

  interface Check {
    void run() throws IOException;
  }

  static <T> T open(Opening<T> opening) {
    try {
      return opening.open();
    } catch (IOException e) {
      throw new IllegalArgumentException(Failure.describe(e), e);
    }
  }

  static void check(Check check) {
    open(
        () -> {
          check.run();
          return true;
        });
  }

  /** Lists images, of which there must be some. */
  static Dataset images(List<Path> data, Job job) {
    return nonEmpty(open(() -> Dataset.read(data.toArray(Path[]::new))), data, job);
  }

  static Dataset nonEmpty(Dataset images, List<Path> data, Job job) {
    if (images.size() == 0) {
      images.skipped().forEach(job::skip);
      throw noImages(data);
    }
    return images;
  }

  static IllegalArgumentException noImages(List<Path> data) {
    return new IllegalArgumentException(
        "found no readable image in %s; give images, a folder of them, or a CSV list"
            .formatted(data.size() == 1 ? data.get(0) : Text.count(data.size(), "path")));
  }

  static Model model(Path file) {
    return open(() -> Model.load(notFolder(file, "a .ventral file")));
  }

  static MatrixFile matrix(Path file) {
    return open(() -> MatrixFile.open(file));
  }

  static Recipe recipe(Path file) {
    return open(() -> Recipe.read(notFolder(file, "a TOML file")));
  }

  /** Refuses to write over something that the command reads. */
  static void checkApart(Path output, List<Path> inputs) {
    if (!Files.isRegularFile(output)) {
      return;
    }
    for (Path input : inputs) {
      if (Files.exists(input) && open(() -> Files.isSameFile(output, input))) {
        throw new IllegalArgumentException(
            "writing %s would replace an input; choose another name for the output"
                .formatted(output));
      }
    }
  }

  private static Path notFolder(Path file, String wanted) {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException("%s is a folder; name %s".formatted(file, wanted));
    }
    return file;
  }
}
