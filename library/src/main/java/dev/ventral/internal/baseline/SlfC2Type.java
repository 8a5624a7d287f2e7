package dev.ventral.internal.baseline;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Concat;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.layer.PrototypeSets;
import dev.ventral.internal.layer.PrototypeSource;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The layer type {@code slf-c2}: each sparse prototype's best similarity near the place and level
 * that it was cut from (Mutch and Lowe 2008).
 */
public final class SlfC2Type implements LayerType {
  private static final Setting<List<Integer>> WINDOWS =
      Setting.integers(
          "windows", List.of(4, 8, 12, 16), 1, 64, "sides of the prototypes, in cells");
  private static final Setting<Integer> COUNT =
      Setting.integer("count", 500, 1, 100_000, "prototypes of each side");
  private static final Setting<Double> REACH =
      Setting.number(
          "reach",
          0.0575,
          0,
          1,
          "how far from its source a prototype is sought, as a share of the longer side");

  @Override
  public String name() {
    return "slf-c2";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(WINDOWS, COUNT, REACH, PrototypeSource.FOLDER);
  }

  @Override
  public Layer create(Settings settings) {
    return new Matches(settings, new PrototypeSource(settings.get(PrototypeSource.FOLDER)));
  }

  private record Matches(Settings settings, PrototypeSource origin)
      implements Layer, Drawable, Revealing {
    @Override
    public List<Figure> figures(Context context) {
      return PrototypeSets.figures(context);
    }

    @Override
    public Optional<String> retained(Map<String, Array> learned) {
      return PrototypeSets.retained(learned);
    }

    @Override
    public Learning learning() {
      return origin.learning();
    }

    @Override
    public Map<String, Array> learn(Training training) {
      return cut(origin.images(training), settings.get(WINDOWS), settings.get(COUNT));
    }

    @Override
    public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
      List<LocalPrototypes> sets = new ArrayList<>();
      for (Array prototypes : Learned.numbered(learned, "prototypes")) {
        sets.add(
            new LocalPrototypes(
                prototypes,
                Learned.array(learned, "sources" + sets.size()),
                settings.get(REACH),
                planner));
      }
      return (scope, inputs) -> {
        List<Tensor> levels = inputs.get(0).tensors();
        List<Tensor> withSquares =
            levels.stream()
                .map(
                    level ->
                        scope.apply(
                            new Concat(), level, scope.apply(Binary.MULTIPLY, level, level)))
                .toList();
        return Parts.of(
            scope.apply(
                new Flatten(),
                sets.stream()
                    .map(set -> set.similarities(scope, withSquares))
                    .toArray(Tensor[]::new)));
      };
    }
  }

  private static Map<String, Array> cut(Training images, List<Integer> sides, int count) {
    List<Integer> levels = IntStream.range(0, Patches.channels(images).size()).boxed().toList();
    List<List<Patches.Patch>> sets =
        Patches.cut(
            images,
            sides.stream()
                .map(side -> new Patches.Request(levels, Window.of(side, 1), count))
                .toList());
    Map<String, Array> learned = new LinkedHashMap<>();
    for (int set = 0; set < sets.size(); set++) {
      List<Patches.Patch> patches = sets.get(set);
      int side = sides.get(set);
      // A prototype that fits no image would give them all the same value.
      if (!patches.isEmpty()) {
        int number = learned.size() / 2;
        learned.put("prototypes" + number, LocalPrototypes.sparsened(patches, side));
        learned.put("sources" + number, LocalPrototypes.sources(patches, side));
      }
    }
    if (learned.isEmpty()) {
      throw Patches.none((Collections.min(sides) + LocalPrototypes.MARGIN) * SlfC1Type.STRIDE);
    }
    return learned;
  }
}
