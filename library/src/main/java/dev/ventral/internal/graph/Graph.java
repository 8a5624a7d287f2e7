package dev.ventral.internal.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Layers in an order that puts each after its inputs. Immutable. */
public final class Graph {
  private final Map<String, Node> nodes;
  private final Map<String, Stage> stages = new LinkedHashMap<>();
  private final Invariance invariance;
  private final List<String> pathEnds;

  /** An output that can be asked for like a layer, and comes from its owner's learned arrays. */
  private record Stage(Node node, String owner) {}

  private Graph(Map<String, Node> nodes) {
    this.nodes = nodes;
    for (Node owner : nodes.values()) {
      owner
          .stage()
          .filter(stage -> !nodes.containsKey(stage.name()))
          .ifPresent(stage -> stages.put(stage.name(), new Stage(stage, owner.name())));
    }
    List<String> classifiers =
        nodes.values().stream().filter(Node::isClassifier).map(Node::name).toList();
    if (classifiers.size() > 1) {
      throw new IllegalArgumentException("a recipe has one classifier, not " + classifiers);
    }
    if (classifier().filter(node -> node.inputs().size() > 1).isPresent()) {
      throw new IllegalArgumentException(
          "the classifier takes one input; join several with a concat layer");
    }
    List<Invariance> asked =
        nodes.values().stream()
            .filter(Node::isInput)
            .map(node -> Invariance.of(node.settings()))
            .distinct()
            .toList();
    this.invariance = asked.get(0);
    this.pathEnds = findPathEnds();
    if (asked.size() > 1
        || (invariance.views() > 1 && pathEnds.stream().map(this::node).anyMatch(Node::isInput))) {
      throw new IllegalArgumentException(
          "invariance averages features over views of the image, so all input layers must agree on it, and none may be a feature itself");
    }
  }

  /** Checks tables of settings, by layer name. */
  public static Graph of(Map<?, ?> tables) {
    return new Graph(GraphParser.parse(tables));
  }

  /** Returns tables that describe this graph in full, for the caller to keep or change. */
  public Map<String, Map<String, Object>> tables() {
    Map<String, Map<String, Object>> tables = new LinkedHashMap<>();
    nodes.forEach((name, node) -> tables.put(name, node.table()));
    return tables;
  }

  /** Returns this graph with every path in its settings withheld, as a model keeps it. */
  public Graph withoutPaths() {
    Map<String, Map<String, Object>> tables = tables();
    tables.forEach((name, table) -> table.putAll(node(name).publicSettings()));
    return of(tables);
  }

  /** Returns every layer. */
  public List<Node> nodes() {
    return List.copyOf(nodes.values());
  }

  /** Returns the layer or stage with a name, or says which there are. */
  public Node node(String name) {
    Stage stage = stages.get(name);
    Node node = stage == null ? nodes.get(name) : stage.node();
    if (node == null) {
      throw new IllegalArgumentException(
          "there is no layer '%s'; there are %s"
              .formatted(name, nodesAndStages().map(Node::name).collect(Collectors.joining(", "))));
    }
    return node;
  }

  /** Returns the layer that a stage belongs to, and any other name as it is. */
  public String owner(String name) {
    Stage stage = stages.get(name);
    return stage == null ? name : stage.owner();
  }

  /** Returns the classifier, if there is one. */
  public Optional<Node> classifier() {
    return nodes.values().stream().filter(Node::isClassifier).findFirst();
  }

  /** Returns the name of the classifier's input or, without a classifier, of the last layer. */
  public String featureLayer() {
    return classifier()
        .map(node -> node.inputs().get(0))
        .orElseGet(() -> nodes().get(nodes.size() - 1).name());
  }

  /** Returns the targets and all that they depend on, in order. */
  public List<Node> ancestry(Collection<String> targets) {
    return ancestry(targets, Set.of());
  }

  /** Returns the targets and what they depend on, looking no further than the given layers. */
  public List<Node> ancestry(Collection<String> targets, Set<String> given) {
    Set<String> needed = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(targets);
    while (!open.isEmpty()) {
      String name = open.pop();
      if (needed.add(name) && !given.contains(name)) {
        open.addAll(node(name).inputs());
      }
    }
    return nodesAndStages().filter(node -> needed.contains(node.name())).toList();
  }

  private Stream<Node> nodesAndStages() {
    return Stream.concat(nodes.values().stream(), stages.values().stream().map(Stage::node));
  }

  /**
   * Returns the ends of the paths: the features that come before any layer that learns from every
   * image. Their outputs are what training spills and the cache keeps, so that recipes can share
   * them.
   */
  public List<String> pathEnds() {
    return pathEnds;
  }

  /** Returns the views of an image over which the ends of the paths are averaged. */
  public Invariance invariance() {
    return invariance;
  }

  private List<String> findPathEnds() {
    Set<String> head = new HashSet<>();
    List<String> taken = new ArrayList<>();
    for (Node node : nodes.values()) {
      if (node.needsEveryImage() || !Collections.disjoint(node.inputs(), head)) {
        head.add(node.name());
        taken.addAll(node.inputs());
      }
    }
    taken.add(featureLayer());
    taken.removeAll(head);
    return expandConcats(taken).stream().distinct().toList();
  }

  /** Returns the layers whose parts these layers give, looking through every concat. */
  public List<String> expandConcats(List<String> layers) {
    return layers.stream()
        .map(this::node)
        .flatMap(
            node ->
                node.type() instanceof ConcatType
                    ? expandConcats(node.inputs()).stream()
                    : Stream.of(node.name()))
        .toList();
  }

  /** Returns the names of the input layers that the targets depend on. */
  public List<String> roots(Collection<String> targets) {
    return ancestry(targets).stream().filter(Node::isInput).map(Node::name).toList();
  }
}
