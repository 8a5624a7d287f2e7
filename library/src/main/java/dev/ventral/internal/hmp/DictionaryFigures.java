package dev.ventral.internal.hmp;

import dev.ventral.engine.Array;
import dev.ventral.internal.layer.Learned;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Shows a dictionary: its atoms, or the patches that excite them, and how it learned. */
final class DictionaryFigures {
  /** Models of format 1 hold patches {@code [atoms, examples, side, side, channels]}. */
  static final String CROPS = "patches";

  private static final int ATOMS_WITH_PATCHES = 96;

  private DictionaryFigures() {}

  static List<Figure> of(Drawable.Context context, int side, int examples) {
    Array history = Learned.array(context.learned(), "history");
    return List.of(
        context.inputStyle() == Figure.Style.PIXELS
            ? atoms(Learned.array(context.learned(), "atoms"), side)
            : patches(context, examples),
        curve(history, 0, "Error", "share of the signals' energy"),
        curve(history, 1, "Coherence", "mean |cosine| between atoms"));
  }

  private static Figure atoms(Array atoms, int side) {
    int count = atoms.shape().rows();
    return new Figure.Sheet(
        String.format(
            Locale.ROOT,
            "%,d %s of %d × %3$d pixels. Gray is zero.",
            count,
            count == 1 ? "atom" : "atoms",
            side),
        atoms.reshape(count, side, side, atoms.shape().columns() / (side * side)));
  }

  private static Figure patches(Drawable.Context context, int examples) {
    List<List<Array>> found = context.strongestPatches(ATOMS_WITH_PATCHES, examples);
    List<List<Array>> byAtom = found.isEmpty() ? stored(context.learned()) : found;
    List<Figure.Group> groups =
        IntStream.range(0, byAtom.size())
            .mapToObj(atom -> new Figure.Group("atom " + atom, byAtom.get(atom)))
            .filter(group -> !group.pictures().isEmpty())
            .toList();
    return new Figure.Gallery(
        groups.isEmpty()
            ? "Its atoms are patterns of codes. Add --images DATA to see the patches that excite them."
            : "Its atoms are patterns of codes. For %d of them, these are the image patches that excite each most, strongest first."
                .formatted(groups.size()),
        Figure.Style.PIXELS,
        groups);
  }

  private static List<List<Array>> stored(Map<String, Array> learned) {
    return Stream.ofNullable(learned.get(CROPS))
        .flatMap(crops -> Figure.Group.of("", crops).pictures().stream())
        .map(ofAtom -> Figure.Group.of("", ofAtom).pictures())
        .toList();
  }

  private static Figure curve(Array history, int column, String title, String unit) {
    return new Figure.Curve(
        title,
        unit,
        IntStream.range(0, history.shape().rows())
            .mapToObj(row -> (double) history.get(row, column))
            .toList());
  }
}
