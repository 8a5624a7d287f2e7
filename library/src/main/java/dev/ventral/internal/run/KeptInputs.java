package dev.ventral.internal.run;

import dev.ventral.engine.EngineException;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.layer.Parts;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Pixels left on an accelerator, as far as there is room, so that a sample which several layers
 * learn from is uploaded once. Thread-safe.
 */
final class KeptInputs implements AutoCloseable {
  private final Map<Key, ResidentArray> pixels = new HashMap<>();
  private long bytesLeft;
  private boolean closed;

  /** An image's place in its feed decides which view of it a learner sees. */
  private record Key(FeedItem item, long index, String layer) {}

  KeptInputs(long bytes) {
    this.bytesLeft = bytes;
  }

  /** Returns whether some input layers are here for every image of a batch. */
  synchronized boolean has(Batch batch, List<String> layers) {
    return layers.stream()
        .flatMap(layer -> keys(batch, batch.first(), batch.items().size(), layer).stream())
        .allMatch(pixels::containsKey);
  }

  /** Returns one input layer for the images of a pass, which has all or a part of a batch. */
  Parts load(Batch batch, Pass pass, String layer) {
    return Parts.of(pass.scope().load(get(keys(batch, pass.first(), pass.size(), layer))));
  }

  /** Keeps some input layers among the outputs of a pass, if they fit, and returns the outputs. */
  Map<String, Parts> keep(Batch batch, Pass pass, List<String> layers, Map<String, Parts> outputs) {
    for (String layer : layers) {
      Parts uploaded = outputs.get(layer);
      if (uploaded != null && reserve(uploaded)) {
        put(
            keys(batch, pass.first(), pass.size(), layer),
            keepOrNone(pass.scope(), uploaded.only()));
      }
    }
    return outputs;
  }

  @Override
  public synchronized void close() {
    closed = true;
    pixels.values().forEach(ResidentArray::close);
    pixels.clear();
  }

  private static List<ResidentArray> keepOrNone(Scope scope, Tensor tensor) {
    try {
      return scope.keep(tensor);
    } catch (EngineException.OutOfMemory e) {
      return List.of();
    }
  }

  private synchronized boolean reserve(Parts parts) {
    long bytes =
        parts.tensors().stream()
            .flatMap(tensor -> tensor.shapes().stream())
            .mapToLong(shape -> Float.BYTES * shape.size())
            .sum();
    boolean fits = !closed && bytes < bytesLeft;
    bytesLeft -= fits ? bytes : 0;
    return fits;
  }

  private synchronized List<ResidentArray> get(List<Key> keys) {
    return keys.stream().map(key -> Objects.requireNonNull(pixels.get(key))).toList();
  }

  private synchronized void put(List<Key> keys, List<ResidentArray> arrays) {
    for (int i = 0; i < arrays.size(); i++) {
      // Batches may still be running when the learning has failed.
      if (closed || pixels.putIfAbsent(keys.get(i), arrays.get(i)) != null) {
        arrays.get(i).close();
      }
    }
  }

  private static List<Key> keys(Batch batch, long first, int count, String layer) {
    int skipped = (int) (first - batch.first());
    return IntStream.range(0, count)
        .mapToObj(i -> new Key(batch.items().get(skipped + i), first + i, layer))
        .toList();
  }
}
