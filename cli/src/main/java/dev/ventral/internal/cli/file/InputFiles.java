package dev.ventral.internal.cli.file;

import dev.ventral.dataset.Dataset;
import dev.ventral.internal.cli.terminal.Failure;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Opens the files that a command line names. Whatever fails here is the user's to mend. */
public final class InputFiles {
  private InputFiles() {}

  public interface Opening<T> {
    T open() throws IOException;
  }

  public interface Check {
    void run() throws IOException;
  }

  public static <T> T open(Opening<T> opening) {
    try {
      return opening.open();
    } catch (IOException e) {
      throw new IllegalArgumentException(Failure.describe(e), e);
    }
  }

  public static void check(Check check) {
    open(
        () -> {
          check.run();
          return true;
        });
  }

  public static Dataset nonEmpty(Dataset images, List<Path> data, Job job) {
    images.skipped().forEach(job::skip);
    if (images.size() == 0) {
      throw noImages(data);
    }
    return images;
  }

  public static IllegalArgumentException noImages(List<Path> data) {
    return new IllegalArgumentException(
        "found no readable image in %s; give images, a folder of them, or a CSV list"
            .formatted(data.size() == 1 ? data.get(0) : Text.count(data.size(), "path")));
  }

  public static Model model(Path file) {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw notAFile(file, "a .ventral file");
    }
    return open(() -> Model.load(file));
  }

  public static Recipe recipe(Path file) {
    if (Files.isDirectory(file)) {
      throw notAFile(file, "a TOML file");
    }
    return open(() -> Recipe.read(file));
  }

  /** Refuses to write over something that the command reads. */
  public static void checkApart(Path output, List<Path> inputs) {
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

  static IllegalArgumentException notAFile(Path path, String wanted) {
    return new IllegalArgumentException(
        "%s is %s; name %s"
            .formatted(path, Files.isDirectory(path) ? "a folder" : "a device or a pipe", wanted));
  }
}
