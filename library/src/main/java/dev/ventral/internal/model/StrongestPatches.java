package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.engine.SparseArray;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.run.Network;
import dev.ventral.internal.run.Runner;
import dev.ventral.job.Skipped;
import dev.ventral.layer.Parts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Shows what the channels of a layer stand for, by the patches of pictures that excite them most.
 */
public final class StrongestPatches {

  private record Excitement(float strength, Array patch) {}

  private final ReceptiveField field;
  private final int perChannel;
  private final int channels;
  private final List<List<Excitement>> byChannel = new ArrayList<>();

  private StrongestPatches(ReceptiveField field, int channels, int perChannel) {
    this.field = field;
    this.channels = channels;
    this.perChannel = perChannel;
  }

  /** Returns the strongest patches, one an image, for each of a layer's first channels. */
  public static List<List<Array>> find(
      Runner runner,
      Stream<? extends ImageSource> images,
      String layer,
      int channels,
      int perChannel) {
    ReceptiveField field =
        ReceptiveField.of(runner.network().graph(), layer, 0)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "layer %s sees no patch of the image; name a layer whose output is a map, such as one of codes"
                            .formatted(layer)));
    StrongestPatches found = new StrongestPatches(field, channels, perChannel);
    List<String> targets = List.of(field.picture(), layer);
    images.forEachOrdered(
        image -> {
          runner.job().checkCancelled();
          try {
            runner.visitOne(
                image,
                targets,
                pass -> {
                  List<Parts> outputs = Network.select(pass.outputsOfView(targets, 0), targets);
                  return found.offer(
                      outputs.get(0).only().read(0), outputs.get(1).tensors().get(0).readSparse(0));
                });
          } catch (IOException e) {
            runner.job().skip(new Skipped(image.name(), String.valueOf(e.getMessage())));
          }
        });
    return found.byChannel.stream()
        .map(best -> best.stream().map(Excitement::patch).toList())
        .toList();
  }

  private StrongestPatches offer(Array picture, SparseArray map) {
    while (byChannel.size() < Math.min(channels, map.shape().columns())) {
      byChannel.add(new ArrayList<>());
    }
    float[] strengths = new float[byChannel.size()];
    int[] positions = new int[byChannel.size()];
    for (int position = 0; position < map.shape().rows(); position++) {
      for (int entry = map.starts()[position]; entry < map.starts()[position + 1]; entry++) {
        int channel = map.columns()[entry];
        if (channel < strengths.length && map.values()[entry] > strengths[channel]) {
          strengths[channel] = map.values()[entry];
          positions[channel] = position;
        }
      }
    }
    int across = map.shape().extent(1);
    for (int channel = 0; channel < strengths.length; channel++) {
      float strength = strengths[channel];
      List<Excitement> best = byChannel.get(channel);
      int rank = (int) best.stream().filter(other -> other.strength() >= strength).count();
      if (strength > 0 && rank < perChannel) {
        best.add(
            rank,
            new Excitement(
                strength,
                field.patch(picture, positions[channel] / across, positions[channel] % across)));
        best.subList(Math.min(perChannel, best.size()), best.size()).clear();
      }
    }
    return this;
  }
}
