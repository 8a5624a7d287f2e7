package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.internal.classify.LinearType;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.hmp.PyramidType;
import dev.ventral.internal.layer.Learned;
import dev.ventral.layer.Parts;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Splits a linear classifier's score among pixels. A pyramid's feature is the maximum of one code,
 * so weight × feature is spread evenly over the pixels that this code saw.
 */
public final class Attribution {
  private static final int LAYERS_PER_PATH = 3;

  private final List<Route> routes = new ArrayList<>();
  private final List<String> layers = new ArrayList<>();
  private final Array weights;
  private final Array offsets;

  /** One path, from its pixels to its pyramid. */
  private record Route(ReceptiveField field, List<Integer> grids) {}

  /** What one path computed for an image. */
  public record PathTrace(Shape picture, SparseArray codes, Array features) {}

  /** What the model computed for an image. */
  public record Trace(Array scores, Array picture, List<PathTrace> paths) {}

  /** Takes a graph and its classifier's arrays, or refuses a model that cannot be explained. */
  public Attribution(Graph graph, Map<String, Array> classifierArrays) {
    Node classifier = graph.classifier().orElseThrow();
    if (!(classifier.type() instanceof LinearType)
        || classifier.settings().asMap().containsValue("libsvm")) {
      throw refusal(classifier);
    }
    weights = Learned.array(classifierArrays, "weights");
    offsets = Learned.array(classifierArrays, "offsets");
    layers.add(classifier.name());
    layers.add(graph.ancestry(classifier.inputs()).get(0).name());
    for (String name : graph.unjoined(classifier.inputs())) {
      Node pyramid = graph.node(name);
      if (!(pyramid.type() instanceof PyramidType)) {
        throw refusal(pyramid);
      }
      String codes = pyramid.inputs().get(0);
      ReceptiveField field =
          ReceptiveField.of(graph, codes).orElseThrow(() -> refusal(graph.node(codes)));
      routes.add(
          new Route(
              field,
              ((List<?>) Objects.requireNonNull(pyramid.settings().asMap().get("grids")))
                  .stream().map(Integer.class::cast).toList()));
      layers.addAll(List.of(field.picture(), codes, name));
    }
  }

  /** Returns the layers whose outputs {@link #trace} takes. */
  public List<String> layers() {
    return layers;
  }

  /** Downloads what an explanation needs. */
  public Trace trace(List<Parts> outputs) {
    List<Tensor> tensors = outputs.stream().map(Parts::only).toList();
    List<PathTrace> paths = new ArrayList<>();
    for (int at = 2; at < tensors.size(); at += LAYERS_PER_PATH) {
      paths.add(
          new PathTrace(
              tensors.get(at).shapes().get(0),
              tensors.get(at + 1).readSparse(0),
              tensors.get(at + 2).read(0)));
    }
    return new Trace(tensors.get(0).read(0), tensors.get(1).read(0), paths);
  }

  /** Returns the part of a class's score that no pixel accounts for. */
  public double offset(int label) {
    return offsets.data()[label];
  }

  /** Returns each pixel's share of a class's score. */
  public Array evidence(Trace trace, int label) {
    Array evidence = Array.zeros(trace.picture().shape().withColumns(1));
    int firstFeature = 0;
    for (int index = 0; index < routes.size(); index++) {
      PathTrace path = trace.paths().get(index);
      double[] shares = new double[path.codes().shape().rows()];
      int[] winners = winners(path.codes(), routes.get(index).grids());
      for (int feature = 0; feature < winners.length; feature++) {
        if (winners[feature] >= 0) {
          shares[winners[feature]] +=
              (double) weights.get(label, firstFeature + feature) * path.features().data()[feature];
        }
      }
      spread(shares, path, routes.get(index).field(), evidence);
      firstFeature += winners.length;
    }
    return evidence;
  }

  /** Returns the position whose code is the maximum behind each feature, or −1 for none. */
  private static int[] winners(SparseArray codes, List<Integer> grids) {
    int down = codes.shape().extent(0);
    int across = codes.shape().extent(1);
    int atoms = codes.shape().columns();
    int[] winners = new int[new PoolPyramid(grids).cells() * 2 * atoms];
    float[] maxima = new float[winners.length];
    Arrays.fill(winners, -1);
    int firstCell = 0;
    for (int grid : grids) {
      for (int position = 0; position < down * across; position++) {
        int cell =
            firstCell
                + PoolPyramid.cellOf(position / across, down, grid) * grid
                + PoolPyramid.cellOf(position % across, across, grid);
        for (int entry = codes.starts()[position]; entry < codes.starts()[position + 1]; entry++) {
          float value = codes.values()[entry];
          int feature = (2 * cell + (value < 0 ? 1 : 0)) * atoms + codes.columns()[entry];
          if (Math.abs(value) > maxima[feature]) {
            maxima[feature] = Math.abs(value);
            winners[feature] = position;
          }
        }
      }
      firstCell += grid * grid;
    }
    return winners;
  }

  private static void spread(
      double[] shares, PathTrace path, ReceptiveField field, Array evidence) {
    int across = path.codes().shape().extent(1);
    int width = evidence.shape().extent(1);
    for (int position = 0; position < shares.length; position++) {
      if (shares[position] != 0) {
        Span rows =
            Span.of(position / across, field, path.picture().extent(0), evidence.shape().extent(0));
        Span columns = Span.of(position % across, field, path.picture().extent(1), width);
        float perPixel =
            (float)
                (shares[position] / ((rows.to() - rows.from()) * (columns.to() - columns.from())));
        for (int y = rows.from(); y < rows.to(); y++) {
          for (int x = columns.from(); x < columns.to(); x++) {
            evidence.data()[y * width + x] += perPixel;
          }
        }
      }
    }
  }

  /** A field's pixels along one axis of the shown picture, which a path may see at another size. */
  private record Span(int from, int to) {
    static Span of(int position, ReceptiveField field, int seen, int shown) {
      long start = (long) position * field.step();
      return new Span(
          (int) (start * shown / seen), (int) (((start + field.side()) * shown + seen - 1) / seen));
    }
  }

  private static IllegalArgumentException refusal(Node node) {
    return new IllegalArgumentException(
        "layer %s of type %s cannot be explained; explanations are for HMP paths under the default linear classifier, as in hmp-fast and mhmp"
            .formatted(node.name(), node.type().name()));
  }
}
