package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Describes a layer's sets of prototypes, each {@code [count, side, side, channels]}. */
public final class PrototypeSets {
  private static final String SET = "prototypes";
  private static final int SHOWN_PER_SET = 26;

  private PrototypeSets() {}

  /** Draws the first prototypes of each set. */
  public static List<Figure> figures(Drawable.Context context) {
    List<Figure> figures = new ArrayList<>();
    for (Array set : Learned.numbered(context.learned(), SET)) {
      List<Array> all = Figure.Group.of("", set).pictures();
      List<Figure.Group> shown =
          all.stream()
              .limit(SHOWN_PER_SET)
              .map(prototype -> new Figure.Group("", List.of(prototype)))
              .toList();
      String caption =
          String.format(
              Locale.ROOT,
              "Set %d: %d of %,d prototypes of %d × %4$d cells.",
              figures.size(),
              shown.size(),
              all.size(),
              set.shape().extent(1));
      figures.add(new Figure.Gallery(caption, context.inputStyle(), shown));
    }
    return figures;
  }

  /** Says that the prototypes come from single images. */
  public static Optional<String> retained(Map<String, Array> learned) {
    int count =
        Learned.numbered(learned, SET).stream().mapToInt(set -> set.shape().extent(0)).sum();
    return Optional.of(
        String.format(Locale.ROOT, "%,d prototypes, each cut from one image's maps", count));
  }
}
