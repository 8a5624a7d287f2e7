package dev.ventral.internal.fisher;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.FisherVector;
import dev.ventral.engine.op.GaussianMixture;
import dev.ventral.layer.Figure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Shows a mixture: the descriptors at the centres of its Gaussians, and how it learned. */
final class MixtureFigures {
  private static final int SHOWN = 54;

  /** The ninths of an image, in reading order. */
  private static final List<String> REGIONS =
      List.of(
          "top left",
          "top",
          "top right",
          "left",
          "centre",
          "right",
          "bottom left",
          "bottom",
          "bottom right");

  private MixtureFigures() {}

  /** Takes the spread after each iteration, which older models lack. */
  static List<Figure> of(FisherVector op, Figure.Style style, Optional<Array> history) {
    List<Figure> figures = new ArrayList<>(List.of(centres(op, style)));
    history.ifPresent(
        spreads ->
            figures.add(
                new Figure.Curve(
                    "Spread",
                    "share of the variance left within Gaussians",
                    IntStream.range(0, spreads.shape().rows())
                        .mapToObj(row -> (double) spreads.get(row, 0))
                        .toList())));
    return figures;
  }

  private static Figure centres(FisherVector op, Figure.Style style) {
    GaussianMixture mixture = op.mixture();
    List<Integer> heaviestFirst =
        IntStream.range(0, mixture.components())
            .boxed()
            .sorted(Comparator.comparingDouble(component -> -mixture.weights().get(component, 0)))
            .toList();
    List<String> labels = op.span() > 0 ? REGIONS : List.of("");
    List<Figure.Group> groups =
        labels.stream()
            .map(
                label ->
                    new Figure.Group(
                        label,
                        heaviestFirst.stream()
                            .filter(component -> region(op, component).equals(label))
                            .limit(SHOWN / labels.size())
                            .map(component -> descriptor(op, component))
                            .toList()))
            .filter(group -> !group.pictures().isEmpty())
            .toList();
    return new Figure.Gallery(
        String.format(
            Locale.ROOT,
            "The descriptors at the centres of the heaviest Gaussians%s. The mixture has %,d.",
            op.span() > 0 ? " in each part of the image" : "",
            mixture.components()),
        style,
        groups);
  }

  private static String region(FisherVector op, int component) {
    if (op.span() == 0) {
      return "";
    }
    int dimensions = op.axes().shape().rows();
    return REGIONS.get(3 * third(op, component, dimensions) + third(op, component, dimensions + 1));
  }

  private static int third(FisherVector op, int component, int coordinate) {
    double place = op.mixture().means().get(component, coordinate) / op.span() + 0.5;
    return Math.max(0, Math.min((int) (3 * place), 2));
  }

  /** Undoes the projection, whose axes are orthogonal, and then the signed roots. */
  private static Array descriptor(FisherVector op, int component) {
    int channels = op.axes().shape().columns();
    double[] roots = new double[channels];
    for (int axis = 0; axis < op.axes().shape().rows(); axis++) {
      float[] direction = op.axes().row(axis);
      double squares =
          IntStream.range(0, channels).mapToDouble(i -> direction[i] * direction[i]).sum();
      for (int i = 0; i < channels; i++) {
        roots[i] += op.mixture().means().get(component, axis) * direction[i] / squares;
      }
    }
    Array descriptor = Array.zeros(Shape.of(1, 1, channels));
    for (int i = 0; i < channels; i++) {
      descriptor.data()[i] = (float) (roots[i] * Math.abs(roots[i]));
    }
    return descriptor;
  }
}
