package dev.ventral.internal.spark;

import dev.ventral.dataset.Dataset;
import dev.ventral.job.Job;
import dev.ventral.layer.Shards;
import dev.ventral.model.Cluster;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import dev.ventral.model.Trainer;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.SerializationUtils;
import org.jspecify.annotations.Nullable;

/** A sample of a DataFrame's images, as the library's trainer sees it. */
public final class SparkCluster implements Cluster {
  private static final System.Logger LOG = System.getLogger("dev.ventral");

  private ImageSample sample;
  private final String engine;
  private @Nullable List<Dataset.Entry> collected;

  private SparkCluster(ImageSample sample, String engine) {
    this.sample = sample;
    this.engine = engine;
  }

  /** Learns a recipe's features, with this engine on the executors. */
  public static SharedModel learn(Recipe recipe, long seed, String engine, ImageSample sample) {
    Trainer trainer = new Trainer(Placement.ofDriver(engine).job(seed));
    return SharedModel.of(trainer.learn(recipe, new SparkCluster(sample, engine)));
  }

  @Override
  public <T extends Serializable> List<T> onEachShard(ShardFunction<T> function) {
    // As bytes, because the serialiser that Spark is set to use may not know the type.
    return sample
        .<byte[]>map(
            (images, first, total) ->
                List.of(
                        SerializationUtils.serialize(
                            function.apply(images, Job.defaults().withThreads(1))))
                    .iterator())
        .collect()
        .stream()
        .<T>map(SerializationUtils::deserialize)
        .toList();
  }

  @Override
  public void leaveOut(ShardFunction<String[]> reasons) {
    sample = sample.without(onEachShard(reasons).stream().flatMap(Stream::of).toList());
  }

  @Override
  public Map<String, String> provenance() {
    return Map.of("platform", "Spark " + sample.spark().version(), "engine", engine);
  }

  @Override
  public Shards deal(Model model, String layer) {
    LOG.log(System.Logger.Level.INFO, "learning {0}", layer);
    return new ExecutorShards(sample, SharedModel.of(model).deploy(sample.spark(), engine), layer);
  }

  @Override
  public List<Dataset.Entry> collect() {
    if (collected == null) {
      collected = sample.collect();
    }
    return collected;
  }
}
