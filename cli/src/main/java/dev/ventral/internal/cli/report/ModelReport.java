package dev.ventral.internal.cli.report;

import dev.ventral.engine.Array;
import dev.ventral.internal.cli.terminal.Json;
import dev.ventral.internal.cli.terminal.Text;
import dev.ventral.model.Findings;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The sections of a page that show what a model has learned. */
public final class ModelReport {
  public static final int PATCHES_PER_ATOM = 6;
  private static final int ATOMS_WITH_PATCHES = 96;
  private static final int PATCH_WIDTH = 46;
  private static final int PROTOTYPES_PER_SET = 26;
  private static final int PROTOTYPE_WIDTH = 80;
  private static final Set<String> PICTURE_TYPES = Set.of("input", "gray");

  private final Page page;
  private final Model model;
  private final Function<String, List<List<Array>>> patches;

  /**
   * Prepares to add to a page.
   *
   * @param patches gives, for each atom of an upper layer, the patches that most excite it
   */
  public ModelReport(Page page, Model model, Function<String, List<List<Array>>> patches) {
    this.page = page;
    this.model = model;
    this.patches = patches;
  }

  /** Prepares to add to a page, with the patches that the model has kept from its training. */
  public ModelReport(Page page, Model model) {
    this(
        page,
        model,
        layer ->
            Stream.ofNullable(model.arrays(layer).get("patches"))
                .flatMap(stack -> AtomFigures.split(stack).stream())
                .map(AtomFigures::split)
                .toList());
  }

  public Page add() {
    for (Recipe.Step layer : model.recipe().layers()) {
      Map<String, Array> arrays = model.arrays(layer.name());
      Array atoms = arrays.get("atoms");
      if (layer.type().equals("omp") && atoms != null) {
        addAtoms(layer, atoms);
        Optional.ofNullable(arrays.get("history")).ifPresent(this::addCurves);
      }
      if (readsPicture(layer) && arrays.isEmpty() && !layer.type().equals("omp")) {
        addFilters(layer);
      }
      addPrototypes(layer, arrays);
    }
    return page.section("Recipe")
        .code(model.recipe().toToml())
        .section("Provenance")
        .table(Stream.concat(Stream.of(List.of("", "")), facts(model).stream()).toList());
  }

  private void addAtoms(Recipe.Step layer, Array atoms) {
    int count = atoms.shape().rows();
    page.section("Layer " + layer.name());
    if (readsPicture(layer)) {
      int side = Integer.parseInt(String.valueOf(layer.settings().asMap().get("window")));
      page.tiles(
          List.of(
              AtomFigures.sheet(
                  atoms.reshape(count, side, side, atoms.shape().columns() / (side * side)),
                  false,
                  Text.format(
                      "%s of %d × %2$d pixels. Gray is zero.", Text.count(count, "atom"), side))));
      return;
    }
    List<List<Array>> byAtom = patches.apply(layer.name());
    List<Page.Figure> figures =
        IntStream.range(0, byAtom.size())
            .filter(atom -> !byAtom.get(atom).isEmpty())
            .limit(ATOMS_WITH_PATCHES)
            .mapToObj(
                atom ->
                    new Page.Figure(
                        byAtom.get(atom).stream().map(Pictures::of).toList(),
                        PATCH_WIDTH,
                        List.of("atom " + atom)))
            .toList();
    page.paragraph(
            figures.isEmpty()
                ? "Its atoms are patterns of codes. Add --images DATA to see the patches that excite them."
                : Text.format(
                    "Its %,d atoms are patterns of codes. For %d of them, these are the image patches that excite each most, strongest first.",
                    count, figures.size()))
        .tiles(figures);
  }

  private void addCurves(Array history) {
    page.charts(
        List.of(
            curve(history, 0, "Error", "share of the signals' energy"),
            curve(history, 1, "Coherence", "mean |cosine| between atoms")));
  }

  private static Json curve(Array history, int column, String title, String unit) {
    int iterations = history.shape().rows();
    Findings.Series series =
        new Findings.Series(
            title,
            IntStream.rangeClosed(1, iterations).asDoubleStream().boxed().toList(),
            IntStream.range(0, iterations)
                .mapToObj(row -> (double) history.get(row, column))
                .toList());
    return Charts.lines(new Findings.Chart(title, "iteration", unit, List.of(series)));
  }

  private void addFilters(Recipe.Step layer) {
    List<Array> banks = FixedFilters.of(layer);
    if (!banks.isEmpty()) {
      page.section("Layer " + layer.name())
          .paragraph("Gabor filters, which are fixed. Gray is zero.")
          .tiles(
              banks.stream()
                  .map(
                      bank ->
                          new Page.Figure(
                              AtomFigures.split(bank).stream().map(Pictures::signed).toList(),
                              PATCH_WIDTH,
                              List.of(Text.format("%d × %1$d pixels", bank.shape().extent(1)))))
                  .toList());
    }
  }

  private void addPrototypes(Recipe.Step layer, Map<String, Array> arrays) {
    boolean oriented =
        !layer.inputs().isEmpty()
            && Set.of("bands", "slf-c1").contains(typeOf(layer.inputs().get(0)));
    for (int index = 0; arrays.containsKey("prototypes" + index); index++) {
      Array set = Objects.requireNonNull(arrays.get("prototypes" + index));
      if (set.shape().rank() != 4) {
        return;
      }
      if (index == 0) {
        page.section("Layer " + layer.name())
            .paragraph(
                oriented
                    ? "Prototypes. Each cell shows its strongest orientation, darker where that is stronger."
                    : "Prototypes, each with its values in reading order. Lighter is larger.");
      }
      List<Array> all = AtomFigures.split(set);
      List<Page.Figure> shown =
          all.stream()
              .limit(PROTOTYPES_PER_SET)
              .map(
                  prototype ->
                      oriented
                          ? AtomFigures.strokes(prototype)
                          : Pictures.signed(nearlySquare(prototype)))
              .map(picture -> new Page.Figure(List.of(picture), PROTOTYPE_WIDTH, List.of()))
              .toList();
      page.subsection(
              Text.format(
                  "Set %d: %d of %,d prototypes of %d × %4$d cells",
                  index, shown.size(), all.size(), set.shape().extent(1)))
          .tiles(shown);
    }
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

  private boolean readsPicture(Recipe.Step layer) {
    return layer.inputs().size() == 1 && PICTURE_TYPES.contains(typeOf(layer.inputs().get(0)));
  }

  private String typeOf(String name) {
    return model.recipe().layers().stream()
        .filter(layer -> layer.name().equals(name))
        .findFirst()
        .orElseThrow()
        .type();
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
    new TreeMap<>(model.provenance()).forEach((key, value) -> facts.add(List.of(key, value)));
    return facts;
  }
}
