package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.Tensor;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Invariance;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.layer.Evidence;
import dev.ventral.internal.run.LayerOutputs;
import dev.ventral.internal.run.Network;
import dev.ventral.internal.run.Pass;
import dev.ventral.internal.run.Result;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Parts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Splits a class's score among pixels. Each {@link Explainable} layer passes its evidence back,
 * until that reaches a layer with a receptive field.
 */
public final class Attribution {
  private final Network network;
  private final Graph graph;
  private final Pass pass;
  private final Node classifier;
  private final Map<String, Parts> outputs;
  private final Array picture;

  /** Computes one image's scores, and keeps every layer's output while the pass lasts. */
  public Attribution(Network network, Pass pass) {
    this.network = network;
    this.graph = network.graph();
    this.pass = pass;
    this.classifier = graph.classifier().orElseThrow();
    List<String> targets =
        List.of(classifier.name(), graph.roots(List.of(classifier.name())).get(0));
    this.outputs = pass.outputs(targets);
    this.picture = Network.select(outputs, targets).get(1).only().read(0);
  }

  /** Refuses a model in which the evidence would not reach the pixels. */
  public static void check(Graph graph, String layer) {
    Node node = graph.node(layer);
    if (ReceptiveField.of(graph, layer, 0).isEmpty()) {
      if (!(node.layer() instanceof Explainable)) {
        throw new IllegalArgumentException(
            "layer %s of type %s cannot be explained, as it does not pass evidence back to its input; the default preset can"
                .formatted(layer, node.type().name()));
      }
      node.inputs().forEach(input -> check(graph, input));
    }
  }

  /** Returns the classifier's output. */
  public Result<LayerOutputs> scores() {
    return pass.read(outputs, List.of(classifier.name())).get(0);
  }

  /** Returns the resized image. */
  public Array picture() {
    return picture;
  }

  /** Returns each pixel's share of a class's score. */
  public Array evidence(int label) {
    List<Array> evidence = new ArrayList<>();
    for (Tensor part : partsOf(outputs, classifier.name())) {
      evidence.add(Array.zeros(part.shapes().get(0)));
    }
    evidence.get(0).data()[label] =
        partsOf(outputs, classifier.name()).get(0).read(0).data()[label];
    Array pixels = Array.zeros(picture.shape().withColumns(1));
    passBack(classifier, evidence, outputs, graph.invariance().views() > 1, pixels);
    return pixels;
  }

  private void passBack(
      Node node, List<Array> evidence, Map<String, Parts> seen, boolean averaged, Array pixels) {
    if (averaged && graph.pathEnds().contains(node.name())) {
      passToViews(node, evidence, pixels);
    } else if (ReceptiveField.of(graph, node.name(), 0).isPresent()) {
      for (int part = 0; part < evidence.size(); part++) {
        ReceptiveField field = ReceptiveField.of(graph, node.name(), part).orElseThrow();
        Array own =
            Array.zeros(partsOf(seen, field.picture()).get(0).shapes().get(0).withColumns(1));
        field.spread(evidence.get(part), own);
        Evidence.addResized(own, pixels);
      }
    } else {
      List<Parts> inputs = Network.select(seen, node.inputs());
      Parts output = Network.select(seen, List.of(node.name())).get(0);
      List<Array> passed =
          node.as(Explainable.class)
              .orElseThrow()
              .explain(
                  new Explainable.Activations(
                      pass.scope(), network.learned(node.name()), inputs, output),
                  evidence);
      int first = 0;
      for (int input = 0; input < inputs.size() && first < passed.size(); input++) {
        int end = Math.min(passed.size(), first + inputs.get(input).tensors().size());
        passBack(
            graph.node(node.inputs().get(input)),
            passed.subList(first, end),
            seen,
            averaged,
            pixels);
        first = end;
      }
    }
  }

  /** A mean's evidence belongs to each view in proportion to what that view added to it. */
  private void passToViews(Node node, List<Array> evidence, Array pixels) {
    Invariance invariance = graph.invariance();
    List<Array> means = partsOf(outputs, node.name()).stream().map(part -> part.read(0)).toList();
    for (int view = 0; view < invariance.views(); view++) {
      Map<String, Parts> seen = pass.outputsOfView(List.of(node.name()), view);
      List<Array> shares = new ArrayList<>();
      for (int part = 0; part < evidence.size(); part++) {
        Array values = partsOf(seen, node.name()).get(part).read(0);
        Array share = Array.zeros(values.shape());
        for (int i = 0; i < share.data().length; i++) {
          double sum = (double) means.get(part).data()[i] * invariance.views();
          share.data()[i] =
              sum == 0 ? 0 : (float) (evidence.get(part).data()[i] / sum * values.data()[i]);
        }
        shares.add(share);
      }
      Array turned = Array.zeros(invariance.view(pixels, view).shape());
      passBack(node, shares, seen, false, turned);
      Evidence.addResized(invariance.restore(turned, view, pixels.shape()), pixels);
    }
  }

  private static List<Tensor> partsOf(Map<String, Parts> outputs, String layer) {
    return Network.select(outputs, List.of(layer)).get(0).tensors();
  }
}
