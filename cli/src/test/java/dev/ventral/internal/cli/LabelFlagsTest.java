package dev.ventral.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LabelFlagsTest {
  @TempDir static Path here;
  static Path recipe;
  static Path training;
  static Path testing;
  static Path model;

  @BeforeAll
  static void writeSplitsAndTheirLists() throws IOException {
    recipe = Samples.recipe(here);
    training = split("train", 0, 3);
    testing = split("test", 3, 5);
    model = here.resolve("model.ventral");
    withColumn("train", training, "--config", recipe, "-o", model).succeeded();
  }

  @Test
  void everyCommandThatUsesLabelsTakesTheirColumn() throws IOException {
    Run.of("scan", training).refused("\"site\", \"stripes\"", "--label-column");
    assertThat(withColumn("scan", training).succeeded().out()).contains("3  level", "3  upright");
    assertThat(withColumn("evaluate", testing, "--model", model).succeeded().out())
        .startsWith("Accuracy: 100");

    Object[] lists = {
      "evaluate", "--config", recipe, "--train-list", training, "--test-list", testing
    };
    assertThat(withColumn(lists).succeeded().out()).startsWith("Accuracy: 100");

    withColumn("extract", testing, "--model", model, "-o", here.resolve("x.npy")).succeeded();
    assertThat(Files.readAllLines(here.resolve("x.csv")).get(1)).endsWith("3.png,level");
  }

  @Test
  void commandsThatUseNoLabelsAskForNone() {
    assertThat(Run.of("predict", "--model", model, testing).lines()).hasSize(5);
    assertThat(withColumn("predict", "--model", model, testing).lines()).hasSize(5);
    assertThat(Run.of("predict", "--model", model, here.resolve("data")).lines()).hasSize(11);
    Run.of("learn", training, "--config", recipe, "-o", here.resolve("features")).succeeded();
    Run.of("inspect", model, "--report", here.resolve("report"), "--images", testing).succeeded();
  }

  @Test
  void splitFoldersAreNotLearnedAsClasses() {
    Path data = here.resolve("data");
    Run.of("train", data, "-o", here.resolve("m")).refused("such as " + data.resolve("train"));
    assertThat(Run.of("scan", data, "--label-level", 2).succeeded().out())
        .contains("5  level", "5  upright");
  }

  @Test
  void labelsThatLookAlikeAreRemarkedOn() throws IOException {
    Path list =
        Files.writeString(
            here.resolve("alike.txt"),
            "id,label\ntrain/level/0,Cat\ntrain/level/1,cat\ntrain/level/2,dog\ntest/level/3,dog.\n");
    assertThat(Run.of("scan", list).succeeded().err())
        .contains("warning: the labels \"Cat\", \"cat\" differ only in case")
        .contains("\"dog\", \"dog.\" look alike");
  }

  private static Run withColumn(Object... args) {
    return Run.of(Stream.concat(Stream.of(args), Stream.of("--label-column", "stripes")).toArray());
  }

  private static Path split(String name, int from, int to) throws IOException {
    StringBuilder list = new StringBuilder("image,site,stripes\n");
    for (String label : new String[] {"level", "upright"}) {
      for (int seed = from; seed < to; seed++) {
        String image = "data/%s/%s/%d.png".formatted(name, label, seed);
        Samples.stripes(here.resolve(image), label.equals("level"), seed);
        list.append(image).append(",north,").append(label).append('\n');
      }
    }
    return Files.writeString(here.resolve(name + ".csv"), list);
  }
}
