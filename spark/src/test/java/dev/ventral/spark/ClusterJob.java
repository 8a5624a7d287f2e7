package dev.ventral.spark;

import dev.ventral.engine.Array;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** The driver that {@link ClusterIT} submits. It leaves its findings in the working folder. */
public final class ClusterJob {
  private ClusterJob() {}

  public static void main(String[] args) throws Exception {
    SparkSession spark = SparkSession.builder().getOrCreate();
    try {
      run(spark);
    } finally {
      spark.stop();
    }

    // The manual's sample would take the made-up GPUs for real ones, so it gets a local session.
    System.getProperties()
        .keySet()
        .removeIf(key -> key.toString().matches("spark.*(gpu|parallelism).*"));
    SparkSession local = SparkSession.builder().master("local[2]").getOrCreate();
    try {
      Class.forName("Page").getMethod("main", String[].class).invoke(null, (Object) args);
    } finally {
      local.stop();
    }
  }

  private static void run(SparkSession spark) throws IOException {
    Path folder = Path.of("photos").toAbsolutePath();
    Dataset<Row> images = Pictures.read(spark, folder);
    VentralEstimator estimator =
        new VentralEstimator().setRecipe(Pictures.RECIPE).setEngine("probe");
    new Pipeline().setStages(new PipelineStage[] {estimator}).fit(images).save("fitted");
    PipelineModel loaded = PipelineModel.load("fitted");

    ProbeProvider.log("transforming");
    save("whole", loaded.transform(images));
    save("again", loaded.copy(org.apache.spark.ml.param.ParamMap.empty()).transform(images));
    ProbeProvider.log("transformed");

    Files.createFile(ProbeProvider.file(ProbeProvider.TRAP));
    save("interrupted", loaded.transform(images));

    Files.createFile(ProbeProvider.file(ProbeProvider.TRAP));
    estimator.fit(images).model().save(Path.of("interrupted.ventral"));
  }

  private static void save(String name, Dataset<Row> rows) throws IOException {
    Files.writeString(Path.of(name), text(Pictures.found(rows.collectAsList())));
  }

  static String text(Map<String, Object> found) {
    StringJoiner lines = new StringJoiner("\n");
    found.forEach(
        (path, value) ->
            lines.add(
                path + " " + (value instanceof Array row ? Arrays.toString(row.data()) : value)));
    return lines.toString();
  }
}
