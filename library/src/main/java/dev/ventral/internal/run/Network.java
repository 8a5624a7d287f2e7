package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.Digest;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Transform;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;

/** A graph with what its layers have learned, opened on one or more engines. Thread-safe. */
public final class Network implements AutoCloseable {
  private final Graph graph;
  private final List<Engine> engines;
  private final Map<String, Map<String, Array>> learned;
  private final Map<Place, Opened> opened = new ConcurrentHashMap<>();
  private final Map<String, String> keys = new HashMap<>();
  private final List<String> averaged;

  private record Place(String layer, int device) {}

  private record Opened(Transform transform, List<Plan> plans) {}

  Network(Graph graph, Map<String, Map<String, Array>> learned, List<Engine> engines) {
    this.graph = graph;
    this.learned = new ConcurrentHashMap<>(learned);
    this.engines = engines;
    this.averaged = graph.invariance().views() > 1 ? graph.pathEnds() : List.of();
  }

  /** Returns the graph. */
  public Graph graph() {
    return graph;
  }

  /** Returns the engines, one for each device. */
  public List<Engine> engines() {
    return engines;
  }

  /** Returns the arrays of each layer that has learned. */
  public Map<String, Map<String, Array>> learned() {
    return Map.copyOf(learned);
  }

  /** Returns one layer's arrays; none if it has not learned. */
  public Map<String, Array> learned(String layer) {
    return learned.getOrDefault(graph.owner(layer), Map.of());
  }

  /** Returns the layers that must still learn before the targets can be computed, in order. */
  public List<Node> unlearned(Collection<String> targets) {
    return graph.ancestry(targets.stream().map(graph::owner).toList()).stream()
        .filter(
            node ->
                node.layer().learning() != Learning.NOTHING && !learned.containsKey(node.name()))
        .toList();
  }

  /** Gives a layer its arrays. No batch may be running. */
  public synchronized void define(String layer, Map<String, Array> arrays) {
    forget(layer);
    learned.put(layer, Map.copyOf(arrays));
  }

  /** Takes a layer's arrays away. No batch may be running. */
  public synchronized void forget(String layer) {
    learned.remove(layer);
    keys.keySet().removeIf(name -> graph.ancestry(List.of(name)).contains(graph.node(layer)));
    for (int device = 0; device < engines.size(); device++) {
      Opened old = opened.remove(new Place(layer, device));
      if (old != null) {
        old.plans().forEach(Plan::close);
      }
    }
  }

  /** Returns a hash of everything but the image that a layer's output depends on. */
  synchronized String outputKey(String layer) {
    String key = keys.get(layer);
    if (key == null) {
      Node node = graph.node(layer);
      boolean isStage = !graph.owner(layer).equals(layer);
      key = Digest.of(definitionKey(node), learned(layer), averaged.contains(layer), isStage);
      keys.put(layer, key);
    }
    return key;
  }

  /** Returns a hash of a layer's type, settings and inputs, and of the engines. */
  public synchronized String definitionKey(Node node) {
    return Digest.of(
        node.type().name(),
        node.version(),
        node.publicSettings(),
        node.inputs().stream().map(this::outputKey).toList(),
        engines.stream().map(Engine::fingerprint).distinct().toList());
  }

  /** Returns the layers of a feed that the targets need, having checked that these have learned. */
  List<Node> sources(Feed feed, List<String> targets) {
    for (Node node : unlearned(targets)) {
      throw new IllegalArgumentException(
          node.isClassifier()
              ? "the model has features but no classifier; train one on labelled images first"
              : "layer %s has not been learned; learn or train a model first"
                  .formatted(node.name()));
    }
    return graph.ancestry(targets, feed.supplied).stream()
        .filter(node -> feed.supplied.contains(node.name()))
        .toList();
  }

  /** Returns the layers among the targets and below them that are averaged over views. */
  List<String> averagedFor(List<String> targets, Set<String> supplied) {
    return graph.ancestry(targets, supplied).stream()
        .map(Node::name)
        .filter(name -> averaged.contains(name) && !supplied.contains(name))
        .toList();
  }

  /** Uploads what a batch supplies, and returns the output of each layer that the targets need. */
  Map<String, Parts> evaluate(
      int device, Scope scope, List<LayerOutputs> batch, List<String> targets) {
    return evaluate(
        device,
        scope,
        batch.get(0).byLayer().keySet(),
        layer -> upload(scope, batch, layer),
        targets);
  }

  /** Does the same with another way to bring each supplied layer into the scope. */
  Map<String, Parts> evaluate(
      int device,
      Scope scope,
      Set<String> supplied,
      Function<String, Parts> source,
      List<String> targets) {
    Map<String, Parts> outputs = new HashMap<>();
    for (Node node : graph.ancestry(targets, supplied)) {
      outputs.put(
          node.name(),
          supplied.contains(node.name())
              ? source.apply(node.name())
              : node.named(
                  () -> transform(node, device).apply(scope, select(outputs, node.inputs()))));
    }
    return outputs;
  }

  /** Returns the outputs of some layers, in order. */
  public static List<Parts> select(Map<String, Parts> outputs, List<String> layers) {
    return layers.stream().map(name -> Objects.requireNonNull(outputs.get(name))).toList();
  }

  @Override
  public void close() {
    opened.clear();
    engines.forEach(Engine::close);
  }

  private Transform transform(Node node, int device) {
    return opened
        .computeIfAbsent(new Place(node.name(), device), place -> open(node, engines.get(device)))
        .transform();
  }

  private Opened open(Node node, Engine engine) {
    List<Plan> plans = new CopyOnWriteArrayList<>();
    Function<Op, Plan> planner =
        op -> {
          Plan plan = engine.prepare(op);
          plans.add(plan);
          return plan;
        };
    try {
      return new Opened(node.layer().open(learned(node.name()), planner), plans);
    } catch (RuntimeException e) {
      plans.forEach(Plan::close);
      throw e;
    }
  }

  private static Parts upload(Scope scope, List<LayerOutputs> batch, String layer) {
    Map<String, Tensor> parts = new LinkedHashMap<>();
    for (String part : batch.get(0).parts(layer).keySet()) {
      parts.put(
          part,
          scope.upload(
              batch.stream()
                  .map(values -> Objects.requireNonNull(values.parts(layer).get(part)))
                  .toList()));
    }
    return new Parts(parts);
  }
}
