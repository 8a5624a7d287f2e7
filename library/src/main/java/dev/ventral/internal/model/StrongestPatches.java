package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.SparseArray;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Shows what atoms stand for, by the patches of pictures that excite them most. */
public final class StrongestPatches {

  private record Excitement(float strength, Array patch) {}

  private final ReceptiveField field;
  private final int perAtom;
  private final List<List<Excitement>> byAtom;

  private StrongestPatches(ReceptiveField field, int atoms, int perAtom) {
    this.field = field;
    this.perAtom = perAtom;
    this.byAtom = Stream.<List<Excitement>>generate(ArrayList::new).limit(atoms).toList();
  }

  /** Returns the strongest patches, one an image, for each of a layer's first atoms. */
  public static List<List<Array>> find(
      Runner runner, Stream<? extends ImageSource> images, String layer, int atoms, int perAtom) {
    Graph graph = runner.network().graph();
    Array dictionary = runner.network().learned().getOrDefault(layer, Map.of()).get("atoms");
    ReceptiveField field = ReceptiveField.of(graph, layer).orElse(null);
    if (field == null || dictionary == null) {
      throw new IllegalArgumentException(
          "layer %s has no learned atoms to show; name an omp layer".formatted(layer));
    }
    StrongestPatches found =
        new StrongestPatches(field, Math.min(atoms, dictionary.shape().rows()), perAtom);
    images.forEachOrdered(
        image -> {
          runner.job().checkCancelled();
          try {
            runner.visitOne(
                image,
                List.of(field.picture(), layer),
                outputs ->
                    found.offer(
                        outputs.get(0).only().read(0), outputs.get(1).only().readSparse(0)));
          } catch (IOException e) {
            runner.job().skip(new Skipped(image.name(), String.valueOf(e.getMessage())));
          }
        });
    return found.byAtom.stream()
        .map(best -> best.stream().map(Excitement::patch).toList())
        .toList();
  }

  private StrongestPatches offer(Array picture, SparseArray codes) {
    float[] strengths = new float[byAtom.size()];
    int[] positions = new int[byAtom.size()];
    for (int position = 0; position < codes.shape().rows(); position++) {
      for (int entry = codes.starts()[position]; entry < codes.starts()[position + 1]; entry++) {
        int atom = codes.columns()[entry];
        if (atom < strengths.length && codes.values()[entry] > strengths[atom]) {
          strengths[atom] = codes.values()[entry];
          positions[atom] = position;
        }
      }
    }
    int across = codes.shape().extent(1);
    for (int atom = 0; atom < strengths.length; atom++) {
      float strength = strengths[atom];
      List<Excitement> best = byAtom.get(atom);
      int rank = (int) best.stream().filter(other -> other.strength() >= strength).count();
      if (strength > 0 && rank < perAtom) {
        best.add(
            rank,
            new Excitement(
                strength,
                field.patch(picture, positions[atom] / across, positions[atom] % across)));
        best.subList(Math.min(perAtom, best.size()), best.size()).clear();
      }
    }
    return this;
  }
}
