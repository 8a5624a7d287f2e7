package dev.ventral.internal.layer;

import dev.ventral.engine.Array;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.GatherAt;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.sparse.Draw;
import dev.ventral.layer.Training;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Cuts random windows out of the maps of a layer's first input, spread evenly over the images. */
public final class Patches {
  private Patches() {}

  /**
   * What to cut.
   *
   * @param parts the numbers of the parts to cut from, in which every window is equally likely
   */
  public record Request(List<Integer> parts, Window window, int count) {}

  /**
   * One window that is not all zero, and where it was.
   *
   * @param maps the shape of every part of its image
   */
  public record Patch(Array values, int part, int row, int column, List<Shape> maps) {}

  /** Returns the number of channels in each part of the first input. */
  public static List<Integer> channels(Training training) {
    try (Stream<List<Integer>> images =
        training.visit(
            1,
            (scope, inputs, first) ->
                List.of(
                    inputs.get(0).tensors().stream()
                        .map(map -> map.shapes().get(0).columns())
                        .toList()))) {
      return images.findFirst().orElseThrow();
    }
  }

  /**
   * Returns for each request as many patches as it asks for, with repeats only if the images have
   * no more, or none if they have none.
   */
  public static List<List<Patch>> cut(Training training, List<Request> requests) {
    int channels = Collections.max(channels(training));
    long values =
        requests.stream()
            .mapToLong(
                request ->
                    (long) request.count * request.window.side() * request.window.side() * channels)
            .sum();
    // The patches, with the spare ones, and then the matrix that they are copied into.
    HeapBudget.require(3L * Float.BYTES * values, "sampling " + training.layer());
    int most = requests.stream().mapToInt(Request::count).max().orElse(0);
    int images = Math.min(training.size(), 2 * most);
    // A quarter more than is needed makes up for blank windows and small images in one pass.
    int share = (most + most / 4) / Math.max(images, 1) + 1;
    List<List<Patch>> filled = new ArrayList<>();
    for (List<Patch> found : cut(training, requests, images, share)) {
      filled.add(toppedUp(training, requests.get(filled.size()), found, share));
    }
    return filled;
  }

  /** Returns the values of patches as the rows of a matrix. */
  public static Array rows(List<Patch> patches) {
    return Array.ofRows(patches.stream().map(patch -> patch.values.data()).toArray(float[][]::new));
  }

  /** Returns the error for images that give no patch. */
  public static IllegalArgumentException none(int leastSide) {
    return new IllegalArgumentException(
        ("the images are blank or too small to cut prototypes from; after resizing, some must be at least"
                + " %d pixels on each side, so raise input.size or input.minimum")
            .formatted(leastSide));
  }

  private static List<List<Patch>> cut(
      Training training, List<Request> requests, int images, int share) {
    List<List<List<Patch>>> byImage = new ArrayList<>();
    try (Stream<List<List<Patch>>> visited =
        training.visit(
            images,
            (scope, inputs, first) -> {
              List<Tensor> maps = inputs.get(0).tensors();
              List<RandomGenerator> randoms =
                  IntStream.range(first, first + maps.get(0).items())
                      .mapToObj(training::random)
                      .toList();
              List<List<List<Patch>>> byRequest =
                  requests.stream()
                      .map(request -> cut(scope, maps, request, share, randoms))
                      .toList();
              return IntStream.range(0, randoms.size())
                  .mapToObj(item -> byRequest.stream().map(byItem -> byItem.get(item)).toList())
                  .toList();
            })) {
      visited.forEachOrdered(
          patches -> {
            byImage.add(patches);
            training.job().report("sampling " + training.layer(), byImage.size(), images);
          });
    }
    return IntStream.range(0, requests.size())
        .mapToObj(
            request ->
                inTurn(
                    byImage.stream().map(image -> image.get(request)).toList(),
                    share,
                    requests.get(request).count))
        .toList();
  }

  /** Returns up to {@code share} patches of each image of a batch, in random order. */
  private static List<List<Patch>> cut(
      Scope scope, List<Tensor> maps, Request request, int share, List<RandomGenerator> randoms) {
    List<List<Place>> places = new ArrayList<>();
    List<List<Shape>> shapes = new ArrayList<>();
    for (RandomGenerator random : randoms) {
      int item = places.size();
      shapes.add(maps.stream().map(map -> map.shapes().get(item)).toList());
      places.add(draw(request, shapes.get(item), share, random));
    }
    List<Map<Integer, Patch>> ranked =
        Stream.<Map<Integer, Patch>>generate(TreeMap::new).limit(places.size()).toList();
    for (int part : request.parts) {
      List<List<Place>> here =
          places.stream()
              .map(all -> all.stream().filter(place -> place.part == part).toList())
              .toList();
      Tensor positions =
          scope.upload(
              here.stream()
                  .map(
                      some ->
                          Positions.of(some.size(), i -> some.get(i).row, i -> some.get(i).column))
                  .toList());
      Tensor windows =
          scope.apply(new GatherAt(request.window, Conditioning.NONE), maps.get(part), positions);
      List<Array> byItem = scope.read(windows);
      for (int item = 0; item < here.size(); item++) {
        Array rows = byItem.get(item);
        for (int i = 0; i < here.get(item).size(); i++) {
          Place place = here.get(item).get(i);
          Array values = rows.rows(i, i + 1);
          if (values.sparse().entries() > 0) {
            ranked
                .get(item)
                .put(
                    place.rank, new Patch(values, part, place.row, place.column, shapes.get(item)));
          }
        }
      }
    }
    return ranked.stream().map(patches -> List.copyOf(patches.values())).toList();
  }

  private static List<Place> draw(
      Request request, List<Shape> maps, int share, RandomGenerator random) {
    List<Shape> grids =
        request.parts.stream().map(part -> request.window.over(maps.get(part))).toList();
    List<Place> places = new ArrayList<>();
    for (int drawn : Draw.distinct(share, grids.stream().mapToInt(Shape::rows).sum(), random)) {
      int index = drawn;
      int grid = 0;
      while (index >= grids.get(grid).rows()) {
        index -= grids.get(grid++).rows();
      }
      int across = grids.get(grid).extent(1);
      places.add(new Place(places.size(), request.parts.get(grid), index / across, index % across));
    }
    return places;
  }

  /** Takes one patch from each image, then a second from each, until there are enough. */
  private static List<Patch> inTurn(List<List<Patch>> byImage, int share, int count) {
    List<Patch> patches = new ArrayList<>();
    for (int turn = 0; turn < share; turn++) {
      for (List<Patch> own : byImage) {
        if (turn < own.size() && patches.size() < count) {
          patches.add(own.get(turn));
        }
      }
    }
    return patches;
  }

  /** Takes larger shares of every image while that finds more, and then repeats what there is. */
  private static List<Patch> toppedUp(
      Training training, Request request, List<Patch> found, int share) {
    if (found.size() >= request.count) {
      return found;
    }
    int larger = (int) Math.min(8L * share, 1 << 24);
    List<Patch> more = cut(training, List.of(request), training.size(), larger).get(0);
    if (more.size() > found.size()) {
      return toppedUp(training, request, more, larger);
    }
    return IntStream.range(0, found.isEmpty() ? 0 : request.count)
        .mapToObj(i -> found.get(i % found.size()))
        .toList();
  }

  private record Place(int rank, int part, int row, int column) {}
}
