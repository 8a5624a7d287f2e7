package dev.ventral.spark;

import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.ventral.image.ImageSource;
import dev.ventral.job.Job;
import dev.ventral.model.Model;
import dev.ventral.model.Prediction;
import dev.ventral.model.Predictor;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The stages in local mode; {@link ClusterIT} has real executors. */
class StagesTest {
  private static final Job CPU = Job.defaults().withEngine("cpu").withSeed(7);

  @TempDir static Path work;
  private static Path folder;
  private static SparkSession spark;
  private static Dataset<Row> images;
  private static Model local;

  @BeforeAll
  static void start() throws IOException {
    folder = Pictures.write(work.resolve("pictures"));
    local = new Trainer(CPU).learn(Pictures.RECIPE, Pictures.all(folder));
    spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.ui.enabled", false)
            .config("spark.driver.host", "127.0.0.1")
            .config("spark.sql.warehouse.dir", work.resolve("warehouse").toString())
            .getOrCreate();
    images = Pictures.read(spark, folder);
  }

  @AfterAll
  static void stop() {
    spark.stop();
  }

  private static VentralEstimator estimator(int shards) {
    spark.sparkContext().conf().set("spark.default.parallelism", Integer.toString(shards));
    return new VentralEstimator().setRecipe(Pictures.RECIPE).setSeed(7).setEngine("cpu");
  }

  @Test
  void oneShardLearnsTheBitsOfALocalRun() {
    Model learned = estimator(1).fit(images.union(images)).model();

    for (String layer : List.of("patches", "codes")) {
      assertThat(local.arrays(layer)).containsAllEntriesOf(learned.arrays(layer));
      assertThat(learned.arrays(layer)).containsKeys("atoms", "history");
    }
    assertThat(local.arrays("codes").get("history").get(0, 2)).as("atoms replaced").isPositive();
    assertThat(learned.provenance()).containsEntry("images", "24");
  }

  @Test
  void sixShardsDifferFromALocalRunOnlyByRounding() {
    Model learned = estimator(6).fit(images).model();

    // Float32 sums in another order, through a few iterations, on atoms of unit length.
    for (String layer : List.of("patches", "codes")) {
      for (String array : List.of("atoms", "history")) {
        assertThat(learned.arrays(layer).get(array).data())
            .containsExactly(local.arrays(layer).get(array).data(), within(1e-3f));
      }
    }
    assertThat(learned.arrays("patches").get("atoms"))
        .isNotEqualTo(local.arrays("patches").get("atoms"));
    assertThat(spark.sparkContext().getPersistentRDDs().size()).isZero();
  }

  @ParameterizedTest
  @CsvSource({"balanced, 52", "texture, 32"})
  void aFisherPresetLearnsOnShardsAndGivesTheFeaturesOfALocalRun(String preset, int side)
      throws IOException {
    Recipe recipe =
        Recipe.preset(preset)
            .set("input.size=" + side, "input.minimum=" + side)
            .set("colour-codes.atoms=16", "colour-codes.samples=200", "colour-codes.iterations=2");
    for (Recipe.Step step : recipe.layers()) {
      if (step.type().equals("fisher")) {
        for (String size : List.of("components=6", "dimensions=8", "samples=90", "iterations=3")) {
          recipe = recipe.set(step.name() + "." + size);
        }
      }
    }
    VentralModel stage = estimator(3).setRecipe(recipe).fit(images);
    assertThat(Pictures.found(stage.transform(images).collectAsList()))
        .isEqualTo(Pictures.locally(stage.model(), folder));

    // Shards draw other samples and starts, so the mixture is as good but not the same.
    float[] spreads = stage.model().arrays("fisher").get("history").data();
    Model alone = new Trainer(CPU).learn(recipe, Pictures.all(folder));
    float expected = alone.arrays("fisher").get("history").data()[spreads.length - 1];
    assertThat(spreads[spreads.length - 1]).isCloseTo(expected, within(0.25f * expected));
  }

  @Test
  void theSampleDoesNotDependOnPartitionsAndOtherLayersLearnFromIt() {
    VentralEstimator stage =
        estimator(2)
            .setRecipe(
                Pictures.RECIPE.set("patches.iterations=1", "codes.iterations=1").withDimensions(4))
            .setSampleSize(10);

    Model learned = stage.fit(images).model();

    assertThat(Integer.parseInt(learned.provenance().get("images"))).isBetween(7, 10);
    assertThat(stage.fit(images.repartition(3)).model().arrays("pca"))
        .isNotEmpty()
        .isEqualTo(learned.arrays("pca"));
  }

  @Test
  void everyRowGetsTheFeaturesOrTheReasonOfALocalRun() throws IOException {
    VentralModel stage = VentralModel.of(local).setEngine("cpu");
    Map<String, Object> expected = Pictures.locally(local, folder);

    assertThat(expected.values()).filteredOn(String.class::isInstance).hasSize(3);
    assertThat(Pictures.found(stage.transform(images.coalesce(1).sort("path")).collectAsList()))
        .isEqualTo(expected);
    assertThat(
            stage.transform(images.withColumn("content", lit(null).cast("binary"))).collectAsList())
        .hasSize(27)
        .allMatch(row -> "its content is null".equals(row.getAs("error")));
  }

  @Test
  void theRangeOfWidePixelsIsLearnedOverAllShardsAndRefusedRowsSayWhy() throws IOException {
    Path scans = work.resolve("scans");
    for (int level : List.of(900, 1800, 2700, 4000)) {
      Pictures.writeNoise(scans.resolve(level + ".png"), level);
    }
    Pictures.writeStack(scans.resolve("stack.tif"));
    VentralModel stage = estimator(2).fit(Pictures.read(spark, scans));
    assertThat(stage.model().arrays("input").get("range-uint16").data()).containsExactly(0, 4095);

    Pictures.writeNoise(scans.resolve("bright.png"), 65_535);
    Map<String, Object> found =
        Pictures.found(stage.transform(Pictures.read(spark, scans)).collectAsList());
    assertThat(found).isEqualTo(Pictures.locally(stage.model(), scans));
    assertThat(found.values())
        .filteredOn(String.class::isInstance)
        .satisfiesExactly(
            reason -> assertThat(reason).asString().contains("mostly clipped"),
            reason -> assertThat(reason).asString().contains("input.plane"));
  }

  @Test
  void aTrainedModelPredicts() throws IOException {
    Model trained = new Trainer(CPU).keeping(local).train(Pictures.RECIPE, Pictures.all(folder));
    VentralModel stage =
        VentralModel.of(trained).setEngine("cpu").setOutputCol("").setPredictionCol("best");

    Dataset<Row> rows = stage.transform(images);

    assertThat(rows.columns()).endsWith("content", "best", "error");
    List<Row> read =
        rows.where("error is null")
            .select("path", "best.label", "best.score", "best.confidence")
            .collectAsList();
    assertThat(read).hasSize(Pictures.READABLE);
    try (Predictor predictor = trained.open(CPU)) {
      for (Row row : read) {
        Prediction expected =
            predictor.predict(ImageSource.of(Path.of(java.net.URI.create(row.getString(0)))));
        assertThat(row.getString(1)).isEqualTo(expected.label());
        assertThat(row.getDouble(2)).isCloseTo(expected.score(), within(1e-6));
        assertThat(row.getDouble(3)).isCloseTo(expected.confidence().orElseThrow(), within(1e-4));
      }
    }
  }

  @Test
  void anUnfittedPipelineKeepsItsParameters() throws IOException {
    VentralEstimator stage = estimator(1).setSampleSize(99).setErrorCol("why");
    String saved = work.resolve("unfitted").toString();

    new Pipeline().setStages(new PipelineStage[] {stage}).save(saved);

    VentralEstimator loaded = (VentralEstimator) Pipeline.load(saved).getStages()[0];
    assertThat(loaded.uid()).isEqualTo(stage.uid());
    assertThat(loaded.copy(ParamMap.empty()).explainParams())
        .isEqualTo(stage.explainParams())
        .contains("current: 99", "current: why");
  }

  @Test
  void mistakesAreNamed() {
    VentralModel stage = VentralModel.of(local);

    assertThatThrownBy(() -> stage.transform(images.drop("content")))
        .hasMessageContainingAll("'content'", "binaryFile");
    assertThatThrownBy(() -> stage.transform(images.withColumn("Error", lit(1))))
        .hasMessageContaining("give errorCol another name");
    assertThatThrownBy(() -> stage.setPredictionCol("best").transform(images))
        .hasMessageContaining("no classifier");
    assertThatThrownBy(() -> estimator(2).fit(images.drop("path"))).hasMessageContaining("'path'");
    assertThatThrownBy(() -> estimator(2).fit(images.where("length < 20")))
        .hasMessageContaining("no readable image");
    assertThatThrownBy(() -> estimator(2).fit(images.limit(0)))
        .hasMessageContaining("recursiveFileLookup");
    assertThatThrownBy(
            () -> estimator(2).setRecipe(Pictures.RECIPE.set("input.size=4")).fit(images))
        .hasMessageContaining("layer patches: no training image is large enough");
  }
}
