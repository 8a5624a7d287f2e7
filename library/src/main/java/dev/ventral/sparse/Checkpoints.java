package dev.ventral.sparse;

import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.DiskCache;
import dev.ventral.internal.sparse.LearnedAtoms;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Keeps the latest state of a KSVD run in the cache.
 *
 * <p>Only the last iteration depends on how many there are, since it replaces no atom. Its state is
 * left out, so a run can also be resumed with more iterations.
 */
final class Checkpoints {
  private final Optional<DiskCache> cache;
  private final String key;
  private final int iterations;

  /** Takes everything else that the run's results depend on. */
  Checkpoints(Optional<DiskCache> cache, int iterations, List<?> inputs) {
    this.cache = cache;
    this.key = cache.isEmpty() ? "" : Digest.of("ksvd", inputs);
    this.iterations = iterations;
  }

  Optional<LearnedAtoms> resume() {
    return cache.flatMap(disk -> disk.get(key)).map(LearnedAtoms::resumed).filter(this::isEarly);
  }

  void save(Supplier<LearnedAtoms> download) {
    cache.ifPresent(
        disk -> {
          LearnedAtoms state = download.get();
          if (isEarly(state)) {
            disk.put(key, state.checkpoint());
          }
        });
  }

  private boolean isEarly(LearnedAtoms state) {
    return state.history().size() < iterations;
  }
}
