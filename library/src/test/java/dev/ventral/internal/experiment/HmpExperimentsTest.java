package dev.ventral.internal.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.internal.dataset.Layouts;
import dev.ventral.job.Job;
import dev.ventral.layer.Settings;
import dev.ventral.model.Evaluation;
import dev.ventral.model.Experiment;
import dev.ventral.model.Findings;
import dev.ventral.model.Protocol;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import dev.ventral.testing.Gratings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HmpExperimentsTest {
  @TempDir Path data;

  private Map<String, Findings.Row> run(String name, Job job, Map<String, Object> given)
      throws IOException {
    return run(Experiment.named(name), job, given);
  }

  private Map<String, Findings.Row> run(Experiment experiment, Job job, Map<String, Object> given)
      throws IOException {
    String name = experiment.name();
    Map<String, Object> small = new HashMap<>(Map.of("size", 56, "atoms", 12));
    small.putAll(given);
    Findings findings = experiment.run(data, Settings.of(name, experiment.settings(), small), job);
    assertThat(findings.notes()).anyMatch(note -> note.contains("atoms = 12; the paper has"));
    return findings.tables().stream()
        .flatMap(table -> table.rows().stream())
        .collect(Collectors.toMap(Findings.Row::name, row -> row));
  }

  /** Writes pictures of two classes, and returns one formatted line for each. */
  private List<String> write(String pathFormat, String lineFormat, int from, int to)
      throws IOException {
    List<String> lines = new ArrayList<>();
    for (int label = 0; label < 2; label++) {
      for (int index = from; index < to; index++) {
        Gratings.write(data.resolve(pathFormat.formatted(label, index)), label, index);
        lines.add(lineFormat.formatted(label, index));
      }
    }
    return lines;
  }

  @Test
  void caltech101CodesB1AtTheChosenStride() throws IOException {
    write("101_ObjectCategories/c%d/image_%04d.jpg", "", 0, 3);
    Experiment spy =
        new MhmpCaltech101(
            recipe -> {
              assertThat(HmpSettings.tables(recipe).get("b1-codes")).containsEntry("stride", 3);
              return recipe;
            });
    assertThat(run(spy, Job.defaults(), Map.of("train", 2, "trials", 1, "b1-stride", 3)))
        .containsKey("b1");
  }

  @Test
  void caltech101ScoresPathsAndCombinationsAsAnEvaluationDoes() throws IOException {
    write("101_ObjectCategories/c%d/image_%04d.jpg", "", 0, 4);
    Gratings.write(data.resolve("101_ObjectCategories/c0/image_0009.jpg"), 1, 9);
    Job job = Job.defaults().withCache(data.resolve("cache"));
    Map<String, Findings.Row> rows =
        run(
            new MhmpCaltech101(HmpExperimentsTest::withSmallMixtures),
            job,
            Map.of("train", 2, "trials", 3, "published-normalizer", true, "best", true));
    assertThat(rows)
        .containsKeys(
            "a1", "a2", "b1", "b2", "b3", "a1+a2", "b1+b2+b3", "c0 b3", "b3-soft", "mhmp-soft");
    Evaluation direct =
        new Trainer(job)
            .evaluate(
                HmpSettings.recipe("mhmp-dense", 56, 12),
                Layouts.caltech101(data),
                new Protocol(2, 50, 3));
    assertThat(rows.get("mhmp-dense").measured())
        .isCloseTo(direct.accuracy(), within(1e-9))
        .isLessThan(100);
    assertThat(rows.get("mhmp-dense").published()).isEqualTo(82.5);

    Evaluation best =
        new Trainer(job)
            .evaluate(
                withSmallMixtures(HmpSettings.recipe("best", 56, 12)),
                Layouts.caltech101(data),
                new Protocol(2, 50, 3));
    assertThat(rows.get("best").measured()).isCloseTo(best.accuracy(), within(1e-9));
    assertThat(rows.get("best, first trial").measured())
        .isCloseTo(best.trials().get(0), within(1e-9));
  }

  private static Recipe withSmallMixtures(Recipe best) {
    return best.set(
        "sift.sides=16,24",
        "nested-sift.sides=16,32",
        "fisher.components=4",
        "fisher.samples=100",
        "nested-fisher.components=4",
        "nested-fisher.samples=100",
        "wide-sift.sides=24,32",
        "wide-fisher.components=4",
        "wide-fisher.samples=100");
  }

  @Test
  void miksvdLowersCoherenceAndResumesFromItsCache() throws IOException {
    write("c%d/image_%04d.jpg", "", 0, 6);
    Job job = Job.defaults().withCache(Files.createTempDirectory(data, ".cache"));
    Map<String, Object> small =
        Map.of(
            "train",
            4,
            "patches",
            200,
            "iterations",
            4,
            "sweep-patches",
            100,
            "sweep-iterations",
            2);
    Map<String, Findings.Row> rows = run("miksvd", job, small);
    assertThat(rows.get("miksvd coherence").measured())
        .isLessThan(rows.get("ksvd coherence").measured());
    assertThat(rows.get("beta 1.0 coherence").measured())
        .isLessThan(rows.get("beta 0.0 coherence").measured());
    assertThat(run("miksvd", job, small)).as("even the times come from the cache").isEqualTo(rows);
  }

  @Test
  void caltech256TestsOnTheRestOfEachClass() throws IOException {
    write("256_ObjectCategories/00%d.name/00%1$d_%04d.jpg", "", 0, 4);
    Map<String, Findings.Row> rows =
        run("mhmp-caltech256", Job.defaults(), Map.of("train", "2", "trials", 1));
    assertThat(rows.get("mhmp 2").measured()).isEqualTo(100);
  }

  @Test
  void scenesFollowTheirLists() throws IOException {
    Files.write(
        data.resolve("TrainImages.txt"), write("Images/room%d/a %d.jpg", "room%d/a %d.jpg", 0, 2));
    Files.write(
        data.resolve("TestImages.txt"), write("Images/room%d/a %d.jpg", "room%d/a %d.jpg", 2, 3));
    Map<String, Findings.Row> rows = run("mhmp-scenes", Job.defaults(), Map.of());
    assertThat(rows.values())
        .containsExactlyInAnyOrder(
            new Findings.Row("mhmp", 100.0, null, 51.2, 100.0),
            new Findings.Row("a2", 100.0, null, 44.4, 100.0));
  }

  @Test
  void petsFollowTheirLists() throws IOException {
    Path lists = Files.createDirectories(data.resolve("annotations"));
    Files.write(
        lists.resolve("trainval.txt"), write("images/cat%d_%d.jpg", "cat%d_%d 1 1 1", 0, 2));
    Files.write(lists.resolve("test.txt"), write("images/cat%d_%d.jpg", "cat%d_%d 1 1 1", 2, 3));
    Map<String, Findings.Row> rows = run("mhmp-pets", Job.defaults(), Map.of());
    assertThat(rows.values())
        .containsExactlyInAnyOrder(
            new Findings.Row("mhmp", 100.0, null, 53.4, 100.0),
            new Findings.Row("b2", 100.0, null, 43.5, 100.0));
  }

  @Test
  void birdsFollowTheirSplitAndBoxes() throws IOException {
    List<String> images = write("images/00%d.bird/%d.jpg", "%d%d 00%1$d.bird/%2$d.jpg", 0, 3);
    Files.write(data.resolve("images.txt"), images);
    Files.write(
        data.resolve("train_test_split.txt"),
        images.stream()
            .map(line -> line.substring(0, 3) + (line.charAt(1) == '2' ? 0 : 1))
            .toList());
    Files.write(
        data.resolve("bounding_boxes.txt"),
        images.stream().map(line -> line.substring(0, 3) + "2.0 2.0 48.0 48.0").toList());
    assertThat(run("mhmp-birds", Job.defaults(), Map.of()).values())
        .containsExactly(new Findings.Row("mhmp", 100.0, null, 30.3, 100.0));
  }
}
