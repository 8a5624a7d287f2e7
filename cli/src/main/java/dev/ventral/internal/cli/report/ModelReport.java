package dev.ventral.internal.cli.report;

import dev.ventral.engine.Array;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.layer.Figure;
import dev.ventral.model.Findings;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sections of a page that show what a model has learned. */
public final class ModelReport {
  private static final int PATCH_WIDTH = 46;
  private static final int PROTOTYPE_WIDTH = 80;

  private ModelReport() {}

  /** Adds each layer's figures, and then the recipe and provenance. */
  public static Page addTo(Page page, Model model, Function<String, List<Figure>> figuresOfLayer) {
    for (Recipe.Step layer : model.recipe().layers()) {
      List<Figure> figures = figuresOfLayer.apply(layer.name());
      if (!figures.isEmpty()) {
        add(page.section("Layer " + layer.name()), figures);
      }
    }
    return page.section("Recipe")
        .code(model.recipe().toToml())
        .section("Provenance")
        .table(Stream.concat(Stream.of(List.of("", "")), facts(model).stream()).toList());
  }

  /** Returns rows of a name and a value. */
  public static List<List<String>> facts(Model model) {
    List<List<String>> facts = new ArrayList<>();
    facts.add(
        List.of(
            "labels",
            model.labels().isEmpty()
                ? "none: it has features only"
                : String.join(", ", model.labels())));
    facts.add(List.of("features", model.recipe().featureLayer()));
    facts.add(List.of("seed", Long.toString(model.seed())));
    model.provenance().forEach((key, value) -> facts.add(List.of(key, value)));
    model
        .retained()
        .forEach(
            (layer, what) -> facts.add(List.of("from single images", layer + " keeps " + what)));
    return facts;
  }

  private static void add(Page page, List<Figure> figures) {
    List<Json> curves = new ArrayList<>();
    for (Figure figure : figures) {
      if (figure instanceof Figure.Sheet sheet) {
        page.tiles(List.of(AtomFigures.sheet(sheet.tiles(), false, sheet.caption())));
      } else if (figure instanceof Figure.Gallery gallery) {
        page.paragraph(gallery.caption() + legend(gallery.style()))
            .tiles(gallery.groups().stream().map(group -> draw(group, gallery.style())).toList());
      } else if (figure instanceof Figure.Curve curve) {
        curves.add(chart(curve));
      }
    }
    if (!curves.isEmpty()) {
      page.charts(curves);
    }
  }

  private static String legend(Figure.Style style) {
    return switch (style) {
      case ORIENTATIONS ->
          " Each cell shows its strongest orientation, darker where that is stronger.";
      case GRADIENTS ->
          " Each square is one patch, and each of its cells shows its strongest edge. Squares that are joined share a centre.";
      case VALUES -> " The values are in reading order, and lighter is larger.";
      case PIXELS, SIGNED -> "";
    };
  }

  private static Page.Figure draw(Figure.Group group, Figure.Style style) {
    Function<Array, BufferedImage> painter =
        switch (style) {
          case PIXELS -> Pictures::of;
          case SIGNED -> Pictures::signed;
          case ORIENTATIONS -> AtomFigures::strokes;
          case GRADIENTS -> AtomFigures::edges;
          case VALUES -> values -> Pictures.signed(nearlySquare(values));
        };
    List<BufferedImage> pictures = group.pictures().stream().map(painter).toList();
    int squares =
        style == Figure.Style.GRADIENTS && !pictures.isEmpty()
            ? pictures.get(0).getWidth() / pictures.get(0).getHeight()
            : 1;
    return new Page.Figure(
        pictures,
        squares * (group.label().isEmpty() ? PROTOTYPE_WIDTH : PATCH_WIDTH),
        group.label().isEmpty() ? List.of() : List.of(group.label()));
  }

  private static Json chart(Figure.Curve curve) {
    List<Double> iterations =
        IntStream.rangeClosed(1, curve.values().size()).asDoubleStream().boxed().toList();
    return Charts.lines(
        new Findings.Chart(
            curve.title(),
            "iteration",
            curve.unit(),
            List.of(new Findings.Series(curve.title(), iterations, curve.values()))));
  }

  private static Array nearlySquare(Array values) {
    int length = values.data().length;
    int height =
        IntStream.rangeClosed(1, (int) Math.sqrt(length))
            .filter(rows -> length % rows == 0)
            .max()
            .orElse(1);
    return values.reshape(height, length / height, 1);
  }
}
