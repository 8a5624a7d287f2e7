package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.internal.graph.Graph;
import dev.ventral.layer.Parts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** One batch's way through a network, in one scope on one device. */
public final class Pass {
  private final Network network;
  private final int device;
  private final Scope scope;
  private final List<Result<LayerOutputs>> batch;

  Pass(Network network, int device, Scope scope, List<Result<LayerOutputs>> batch) {
    this.network = network;
    this.device = device;
    this.scope = scope;
    this.batch = batch;
  }

  /** Returns the scope that owns the outputs. */
  public Scope scope() {
    return scope;
  }

  /** Returns the place of the batch's first image in its feed. */
  int first() {
    return (int) batch.get(0).index();
  }

  int size() {
    return batch.size();
  }

  /** Returns the output of each layer that the targets need, for the upright images. */
  public Map<String, Parts> outputs(List<String> targets) {
    return outputs(targets, item -> 0);
  }

  /** Returns the same with each image in another view, so that a sample has every orientation. */
  Map<String, Parts> variedOutputs(List<String> targets) {
    return outputs(targets, item -> (first() + item) % network.graph().invariance().views());
  }

  /** Returns the outputs given some layers that are already on the device. */
  Map<String, Parts> outputsFrom(
      List<String> layers, Function<String, Parts> source, List<String> targets) {
    return network.evaluate(device, scope, Set.copyOf(layers), source, targets);
  }

  /** Returns the outputs for one view of the images, with nothing averaged. */
  public Map<String, Parts> outputsOfView(List<String> targets, int view) {
    return network.evaluate(device, scope, inputs(item -> view), targets);
  }

  /** Downloads some of the outputs, and returns them image by image. */
  public List<Result<LayerOutputs>> read(Map<String, Parts> outputs, List<String> layers) {
    List<LayerOutputs> values = LayerOutputs.read(scope, layers, Network.select(outputs, layers));
    return IntStream.range(0, batch.size())
        .mapToObj(i -> batch.get(i).with(values.get(i)))
        .toList();
  }

  private Map<String, Parts> outputs(List<String> targets, IntUnaryOperator view) {
    List<LayerOutputs> inputs = inputs(view);
    List<String> ends = network.averagedFor(targets, inputs.get(0).byLayer().keySet());
    if (!ends.isEmpty()) {
      List<List<LayerOutputs>> byView =
          IntStream.range(0, network.graph().invariance().views())
              .mapToObj(each -> readView(ends, each))
              .toList();
      for (int item = 0; item < inputs.size(); item++) {
        int image = item;
        for (String end : ends) {
          List<Map<String, Array>> views =
              byView.stream().map(outputs -> outputs.get(image).parts(end)).toList();
          inputs.get(item).byLayer().put(end, mean(end, views));
        }
      }
    }
    return network.evaluate(device, scope, inputs, targets);
  }

  /** Each view has a scope of its own, so that memory does not grow with their number. */
  private List<LayerOutputs> readView(List<String> layers, int view) {
    try (Scope own = scope.engine().newScope()) {
      return LayerOutputs.read(
          own,
          layers,
          Network.select(network.evaluate(device, own, inputs(item -> view), layers), layers));
    }
  }

  private List<LayerOutputs> inputs(IntUnaryOperator viewOfItem) {
    Graph graph = network.graph();
    List<LayerOutputs> inputs = new ArrayList<>();
    for (Result<LayerOutputs> image : batch) {
      int view = viewOfItem.applyAsInt(inputs.size());
      Map<String, Map<String, Array>> byLayer = new HashMap<>(image.value().byLayer());
      byLayer.replaceAll(
          (layer, parts) ->
              graph.node(layer).isInput()
                  ? Map.of(
                      "values", graph.invariance().view(parts.values().iterator().next(), view))
                  : parts);
      inputs.add(new LayerOutputs(byLayer));
    }
    return inputs;
  }

  /** Sums in double precision, so that the order of the views does not show in the result. */
  private static Map<String, Array> mean(String layer, List<Map<String, Array>> views) {
    Map<String, Array> means = new LinkedHashMap<>();
    views
        .get(0)
        .forEach(
            (part, first) -> {
              double[] sums = new double[first.data().length];
              for (Map<String, Array> view : views) {
                Array values = Objects.requireNonNull(view.get(part));
                if (!values.shape().equals(first.shape())) {
                  throw new IllegalArgumentException(
                      "layer %s changes shape as the image turns, so its views cannot be averaged; end the features in a layer of fixed length"
                          .formatted(layer));
                }
                for (int i = 0; i < sums.length; i++) {
                  sums[i] += values.data()[i];
                }
              }
              Array mean = Array.zeros(first.shape());
              for (int i = 0; i < sums.length; i++) {
                mean.data()[i] = (float) (sums[i] / views.size());
              }
              means.put(part, mean);
            });
    return means;
  }
}
