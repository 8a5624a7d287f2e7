package dev.ventral.internal.hmax;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.layer.Learned;
import dev.ventral.internal.layer.Patches;
import dev.ventral.internal.layer.PrototypeSets;
import dev.ventral.internal.layer.PrototypeSource;
import dev.ventral.layer.Drawable;
import dev.ventral.layer.Explainable;
import dev.ventral.layer.Figure;
import dev.ventral.layer.Layer;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Revealing;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Staged;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Learns sets of prototypes, and finds each one's best match.
 *
 * <p>A set is an array {@code [count, side, side, channels]}. There is one for each window or, if
 * each part has its own, one for each window of the first part, then of the second, and so on.
 */
final class MatchLayer implements Layer, Explainable, Drawable, Revealing, Staged {
  private static final String SET = "prototypes";

  private final Settings settings;
  private final PrototypeSource origin;
  private final OptionalInt source;
  private final List<Integer> sides;
  private final CellGrids grids;
  private final boolean atRegions;
  private final Nearest.Metric metric;

  MatchLayer(Settings settings) {
    this.settings = settings;
    this.origin = new PrototypeSource(settings.get(MatchType.PROTOTYPES));
    this.source = settings.get(MatchType.SOURCE);
    this.sides = settings.get(MatchType.WINDOWS);
    this.grids = new CellGrids(settings.get(MatchType.STRIDES), settings.get(MatchType.OFFSETS));
    this.atRegions = !settings.get(MatchType.POSITIONS).equals("grid");
    this.metric =
        settings.get(MatchType.DISTANCE).equals("euclidean")
            ? Nearest.Metric.EUCLIDEAN
            : Nearest.Metric.INNER_PRODUCT;
  }

  @Override
  public Learning learning() {
    return origin.learning();
  }

  @Override
  public Map<String, Array> learn(Training training) {
    Map<String, Array> learned = new LinkedHashMap<>();
    origin
        .file()
        .filter(file -> source.isPresent())
        .map(file -> PatchSets.read(file, settings.get(MatchType.CHANNELS)))
        .orElseGet(() -> cut(origin.images(training)))
        .forEach(set -> learned.put(SET + learned.size(), set));
    return learned;
  }

  @Override
  public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
    List<Array> sets = Learned.numbered(learned, SET);
    List<Plan> plans = sets.stream().map(set -> planner.apply(search(set))).toList();
    return (scope, inputs) -> {
      List<Tensor> cells = atRegions ? regionCells(scope, inputs) : List.of();
      Tensor[] distances = new Tensor[sets.size()];
      for (int index = 0; index < distances.length; index++) {
        List<Tensor> searched = searched(scope, index, sets.get(index), inputs.get(0), cells);
        distances[index] = scope.apply(plans.get(index), searched.toArray(Tensor[]::new));
      }
      return Parts.of(scope.apply(new Flatten(), distances));
    };
  }

  /** HMAX calls the maps behind C2 by the name S2. */
  @Override
  public String stageName(String layer) {
    return layer.equals("c2") ? "s2" : layer + "-distances";
  }

  /** Gives the distances at every place that is searched, for each set and each part. */
  @Override
  public Transform openStage(Map<String, Array> learned, Function<Op, Plan> planner) {
    List<Array> sets = Learned.numbered(learned, SET);
    List<DistanceMaps> stages =
        sets.stream().map(set -> new DistanceMaps(search(set), planner)).toList();
    return (scope, inputs) -> {
      List<Tensor> cells = atRegions ? regionCells(scope, inputs) : List.of();
      List<String> partNames = List.copyOf(inputs.get(0).byName().keySet());
      Map<String, Tensor> maps = new LinkedHashMap<>();
      for (int index = 0; index < sets.size(); index++) {
        Array set = sets.get(index);
        List<Tensor> searched = searched(scope, index, set, inputs.get(0), cells);
        Iterator<Tensor> distances = stages.get(index).apply(scope, searched).iterator();
        for (int part : searchedParts(index, partNames.size())) {
          String name = "size" + set.shape().extent(1) + "-" + partNames.get(part);
          maps.put(maps.containsKey(name) ? name + "-set" + index : name, distances.next());
        }
      }
      return new Parts(maps);
    };
  }

  /** Gives each prototype's evidence to the cells of the window that matched it best. */
  @Override
  public List<Array> explain(Activations activations, List<Array> evidence) {
    Scope scope = activations.scope();
    List<Tensor> maps = activations.inputs().get(0).tensors();
    List<Tensor> cells = atRegions ? regionCells(scope, activations.inputs()) : List.of();
    List<Array> shares =
        maps.stream().map(map -> Array.zeros(map.shapes().get(0).withColumns(1))).toList();
    FloatBuffer byPrototype = FloatBuffer.wrap(evidence.get(0).data());
    List<Array> sets = Learned.numbered(activations.learned(), SET);
    for (int index = 0; index < sets.size(); index++) {
      Array set = sets.get(index);
      BestWindows best = new BestWindows(set, padded(set.shape().extent(1)), metric);
      for (int part : searchedParts(index, maps.size())) {
        best.search(scope, part, maps.get(part), atRegions ? cells.get(part) : null);
      }
      best.spread(byPrototype, shares);
    }
    return shares;
  }

  @Override
  public List<Figure> figures(Context context) {
    return PrototypeSets.figures(context);
  }

  @Override
  public Optional<String> retained(Map<String, Array> learned) {
    return PrototypeSets.retained(learned);
  }

  private Nearest search(Array set) {
    int count = set.shape().extent(0);
    Window window = atRegions ? Window.POINT : padded(set.shape().extent(1));
    return new Nearest(set.reshape(count, set.data().length / count), window, metric);
  }

  /** Returns the maps that a set is sought in, or their windows at the cells of regions. */
  private List<Tensor> searched(
      Scope scope, int index, Array set, Parts input, List<Tensor> cells) {
    List<Tensor> maps = input.tensors();
    GatherAt gather = new GatherAt(padded(set.shape().extent(1)), Conditioning.NONE);
    List<Tensor> searched = new ArrayList<>();
    for (int part : searchedParts(index, maps.size())) {
      checkChannels(set.shape(), maps.get(part));
      searched.add(
          atRegions ? scope.apply(gather, maps.get(part), cells.get(part)) : maps.get(part));
    }
    return searched;
  }

  private List<Integer> searchedParts(int set, int parts) {
    return source.isPresent() ? all(parts) : List.of(set / sides.size());
  }

  /** Returns the window that has a position at every cell, so that any prototype fits any map. */
  private static Window padded(int side) {
    return new Window(side, 1, (side - 1) / 2, side / 2);
  }

  private List<Array> cut(Training images) {
    int parts = Patches.channels(images).size();
    if (source.orElse(0) >= parts) {
      throw new IllegalArgumentException(
          "source %d is not among the input's %d part(s); choose 0 to %d, or none"
              .formatted(source.orElse(0), parts, parts - 1));
    }
    List<Patches.Request> requests = new ArrayList<>();
    for (int part : source.isPresent() ? List.of(source.getAsInt()) : all(parts)) {
      sides.forEach(
          side ->
              requests.add(
                  new Patches.Request(
                      List.of(part), Window.of(side, 1), settings.get(MatchType.COUNT))));
    }
    List<Array> sets = new ArrayList<>();
    for (List<Patches.Patch> inside : Patches.cut(images, requests)) {
      Patches.Request request = requests.get(sets.size());
      int side = request.window().side();
      // Where every image is narrower than the prototypes, they overhang as the windows do.
      List<Patches.Patch> patches =
          inside.isEmpty()
              ? Patches.cut(
                      images,
                      List.of(new Patches.Request(request.parts(), padded(side), request.count())))
                  .get(0)
              : inside;
      if (patches.isEmpty()) {
        throw Patches.none(grids.pixelsFor(request.parts().get(0), side));
      }
      Array rows = Patches.rows(patches);
      sets.add(rows.reshape(patches.size(), side, side, rows.shape().columns() / (side * side)));
    }
    return sets;
  }

  /** Returns for each part the cells {@code [n, 2]} that hold a region's centre. */
  private List<Tensor> regionCells(Scope scope, List<Parts> inputs) {
    if (inputs.size() != 2) {
      throw new IllegalArgumentException(
          "hessian-affine positions need two inputs, not %d; give the descriptor and then the image"
              .formatted(inputs.size()));
    }
    Tensor images = inputs.get(1).only();
    List<List<Region>> regions =
        scope.read(images).stream().map(image -> HessianAffine.detect(Plane.of(image))).toList();
    List<Tensor> cells = new ArrayList<>();
    for (Tensor map : inputs.get(0).tensors()) {
      int part = cells.size();
      cells.add(
          scope.upload(
              IntStream.range(0, images.items())
                  .mapToObj(
                      item ->
                          grids.cellsOf(
                              regions.get(item),
                              images.shapes().get(item),
                              part,
                              map.shapes().get(item)))
                  .toList()));
    }
    return cells;
  }

  private static void checkChannels(Shape set, Tensor map) {
    int channels = map.shapes().get(0).columns();
    if (set.columns() != channels) {
      throw new IllegalArgumentException(
          "the prototypes have %d channels but the input has %d; make the setting channels and the count of orientations agree with the patch set"
              .formatted(set.columns(), channels));
    }
  }

  private static List<Integer> all(int parts) {
    return IntStream.range(0, parts).boxed().toList();
  }
}
