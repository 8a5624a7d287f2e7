package dev.ventral.internal.spark;

import dev.ventral.dataset.Dataset;
import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.internal.fit.Fitter;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.hmp.OmpLayer;
import dev.ventral.internal.model.ModelFile;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Job;
import dev.ventral.layer.Learning;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tools.jackson.dataformat.toml.TomlMapper;

/** Teaches a recipe's layers bottom-up: dictionaries on the executors, the rest on the driver. */
public final class ClusterFitter {
  private static final System.Logger LOG = System.getLogger("dev.ventral");

  private final Graph graph;
  private final String engine;
  private final ImageSample sample;
  private final Job job;
  private final Map<String, Map<String, Array>> learned = new HashMap<>();
  private @Nullable List<Dataset.Entry> collected;

  /** Plans the learning of a recipe's features, with this engine on the executors. */
  public ClusterFitter(Recipe recipe, long seed, String engine, ImageSample sample) {
    Map<?, ?> document = new TomlMapper().readValue(recipe.toToml(), Map.class);
    this.graph = Graph.of((Map<?, ?>) Objects.requireNonNull(document.get("layer")));
    this.engine = engine;
    this.sample = sample;
    this.job = Placement.ofDriver(engine).job(seed);
  }

  /** Learns every layer that the features need. */
  public SharedModel fit() {
    for (Node node : graph.ancestry(List.of(graph.featureLayer()))) {
      if (node.layer().learning() != Learning.NOTHING) {
        LOG.log(System.Logger.Level.INFO, "learning {0}", node.name());
        learned.put(
            node.name(),
            node.layer() instanceof OmpLayer omp ? onExecutors(node, omp) : onDriver(node));
      }
    }
    return soFar();
  }

  private Map<String, Array> onExecutors(Node node, OmpLayer layer) {
    Deployment deployment = soFar().deploy(sample.spark(), engine);
    try (ShardedWindows windows = new ShardedWindows(sample, deployment, node.name());
        Engine updater = job.openEngine()) {
      layer.checkAny(windows);
      return OmpLayer.toArrays(
          windows.learn(
              "learning " + node.name(),
              layer.start(windows, job.random("layer " + node.name(), -1)),
              (Integer) Objects.requireNonNull(node.settings().asMap().get("iterations")),
              layer.objective(),
              updater,
              job));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("layer %s: %s".formatted(node.name(), e.getMessage()), e);
    } finally {
      deployment.file().destroy();
    }
  }

  private Map<String, Array> onDriver(Node node) {
    if (collected == null && node.layer().learning() != Learning.FILES) {
      collected = sample.collect();
    }
    try (Runner runner = new Runner(graph, learned, job)) {
      new Fitter(runner, node.name()).fit(Objects.requireNonNullElse(collected, List.of()));
      return Objects.requireNonNull(runner.network().learned().get(node.name()));
    }
  }

  private SharedModel soFar() {
    Map<String, String> provenance =
        Map.of(
            "ventral",
                Objects.requireNonNullElse(
                    Model.class.getPackage().getImplementationVersion(), "unpackaged"),
            "java", Runtime.version().toString(),
            "platform", "Spark " + sample.spark().version(),
            "engine", engine,
            "images", Integer.toString(sample.size()));
    return SharedModel.of(
        out ->
            ModelFile.write(
                new ModelFile.Contents(graph, learned, List.of(), job.seed(), provenance), out));
  }
}
