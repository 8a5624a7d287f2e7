package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cli.terminal.Console;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadUsageTest {
  @TempDir static Path root;

  @BeforeAll
  static void train() throws IOException {
    Samples.model(root, Samples.photos(root, 3));
    Files.createSymbolicLink(root.resolve("loop"), root.resolve("loop"));
  }

  /** In each command, ~ stands for the test's folder. */
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          trian ~/photos                                            | no command 'trian'
          train ~/photos                                            | --output
          train ~/photos -o ~/m --thread 2                          | did you mean --threads?
          inspect ~/my model.ventral                                | no argument 'model.ventral'
          --json engines                                            | name the command first
          train ~/photos -o -                                       | standard input and output
          train ~/photos -o ~/m/                                    | name a file in it
          predict ~/photos --model /dev/null                        | a device or a pipe
          train ~/absent -o ~/m                                     | absent
          train ~/photos/level -o ~/m                               | class
          train ~/photos -o ~/photos                                | is a folder
          train ~/photos -o ~/recipe.toml/m                         | is not a folder
          train ~/photos -o ~/loop                                  | symbolic link
          train ~/photos -o ~/photos/level/0.png                    | replace an input
          train ~/photos --config ~/recipe.toml -o ~/recipe.toml    | replace an input
          train ~/photos -o ~/m --cache ~/recipe.toml               | is not a folder
          train ~/photos -o ~/m --preset hmp                        | hmp-fast
          train ~/photos -o ~/m --preset mhmp --config ~/recipe.toml | only one of
          train ~/photos -o ~/m --config ~/photos                   | is a folder
          train ~/photos -o ~/m --config ~/model.ventral            | not TOML
          train ~/photos -o ~/m --set input.sise=3                  | no setting 'sise'
          train ~/photos -o ~/m --set size                          | LAYER.key=value
          train ~/photos -o ~/m --set colour-codes.sparsity=600     | 600
          train ~/photos -o ~/m --classifier forest                 | forest
          train ~/photos -o ~/m --dimensions 0                      | dimensions
          train ~/photos -o ~/m --preset hmax --prototypes ~/absent | no such file
          train ~/photos -o ~/m --engine gpu                        | no engine 'gpu'
          train ~/photos -o ~/m --engine cpu --device 3             | no device 3
          train ~/photos -o ~/m --device first                      | 0,2
          train ~/photos -o ~/m --threads 0                         | threads
          train ~/photos -o ~/m --threads two                       | 'two' is not a whole number
          train ~/photos -o ~/m --seed 99999999999999999999         | too large
          train ~/photos -o ~/m --precision half                    | choose exact or fast
          train ~/photos -o ~/m --model ~/model.ventral --set input.size=30 | cannot change
          extract ~/photos -o ~/x.npy                               | --model
          extract ~/photos -o ~/x.txt --model ~/model.ventral       | .libsvm
          extract ~/photos -o ~/x.npy --model ~/model.ventral --layer c9 | c9
          predict ~/photos --model ~/recipe.toml                    | recipe.toml
          predict ~/photos --model ~/absent                         | no such file
          predict ~/photos --model ~/model.ventral --top 0          | at least 1
          predict ~/photos --model ~/model.ventral --explain ~/recipe.toml | is not a folder
          evaluate ~/photos --folds 1                               | at least 2
          evaluate ~/photos --folds 3 --train 1 --test 1            | --folds splits
          evaluate --train 1 --test 1                               | name the images
          evaluate ~/photos --train 2                               | both --train and --test
          evaluate ~/photos --model ~/model.ventral --trials 2      | both --train and --test
          evaluate ~/photos --train 0 --test 1                      | at least 1
          evaluate ~/photos --train 30 --test 1                     | 30
          evaluate ~/photos --train-list ~/a.csv                    | --test-list
          evaluate ~/photos --train 1 --test 1 --test-list ~/a.csv  | not both
          evaluate ~/photos --train 1 --test 1 --report ~/recipe.toml | is not a folder
          inspect ~/photos                                          | is a folder
          inspect ~/model.ventral --images ~/photos                 | --report
          ksvd ~/x.npy -o ~/d.npy --atoms 2 --sparsity 1 --incoherence 0,1 | '0,1' is not a number
          presets hmp                                               | hmp-fast
          reproduce nothing ~/photos                                | no experiment
          reproduce echo ~/absent                                   | does not exist
          reproduce echo ~/photos --set other.value=3               | echo.key=value
          reproduce echo ~/photos --set echo.value=101              | 101
          download mnist ~/data                                     | caltech101
          """)
  void isRefusedWithARemedy(String command, String message) {
    Run.of(Stream.of(command.split(" ")).map(word -> word.replace("~", root.toString())).toArray())
        .refused(message);
    assertThat(root.resolve("m")).doesNotExist();
  }

  @Test
  void anEmptyPathIsNotTheWorkingFolder() {
    Run.of("scan", "").refused("the path is empty");
  }

  @Test
  void noCommandListsTheCommands() {
    Run.of().refused("name a command", "predict");
  }

  @Test
  void onlyVerboseShowsAStackTrace() {
    Run.of("reproduce", "echo", root, "--set", "echo.fail=true")
        .failed(1, "unexpected failure", "--verbose");
    Run verbose = Run.of("reproduce", "echo", root, "--set", "echo.fail=true", "--verbose");
    assertThat(verbose.status()).isEqualTo(1);
    assertThat(verbose.err()).contains("\tat " + EchoExperiment.class.getName());
  }

  @ParameterizedTest
  @CsvSource({
    "No space left on device, ventral: cannot write to standard output: No space left on device",
    "Broken pipe, ''"
  })
  void resultsThatCannotBePrintedAreAFailure(String reason, String message) {
    Writer broken =
        new java.io.FilterWriter(Writer.nullWriter()) {
          @Override
          public void flush() throws IOException {
            throw new IOException(reason);
          }
        };
    StringWriter err = new StringWriter();
    assertThat(Ventral.run(new Console(broken, err, 0, () -> 0), "presets")).isEqualTo(1);
    assertThat(err.toString().strip()).isEqualTo(message);
  }
}
