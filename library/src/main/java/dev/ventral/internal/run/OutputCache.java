package dev.ventral.internal.run;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.DiskCache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Layers' outputs for single images, kept in the job's cache if it has one. */
record OutputCache(Optional<DiskCache> disk, Network network) {
  /** Returns whichever of the layers' outputs are kept for an image. */
  LayerOutputs get(String imageDigest, List<String> layers) {
    Map<String, Map<String, Array>> found = new HashMap<>();
    for (String layer : layers) {
      disk.flatMap(cache -> cache.get(key(layer, imageDigest)))
          .ifPresent(parts -> found.put(layer, parts));
    }
    return new LayerOutputs(found);
  }

  void put(String imageDigest, String layer, Map<String, Array> parts) {
    disk.ifPresent(cache -> cache.put(key(layer, imageDigest), parts));
  }

  private String key(String layer, String imageDigest) {
    return Digest.of("output", network.outputKey(layer), imageDigest);
  }
}
