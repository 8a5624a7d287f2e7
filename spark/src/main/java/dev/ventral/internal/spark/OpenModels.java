package dev.ventral.internal.spark;

import dev.ventral.model.Predictor;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The models that are open in this process. Tasks share them, and one stays open between tasks,
 * until another model needs its memory.
 */
final class OpenModels {
  private static final Map<Key, Predictor> OPEN = new HashMap<>();
  private static final Map<Key, Integer> TASKS = new HashMap<>();

  /** One model on some devices. */
  record Key(String model, Placement placement) {}

  private OpenModels() {}

  static synchronized Predictor acquire(Key key, Supplier<Predictor> opener) {
    if (!OPEN.containsKey(key)) {
      closeIdle(
          other -> !Collections.disjoint(other.placement().devices(), key.placement().devices()));
    }
    Predictor predictor = OPEN.computeIfAbsent(key, any -> opener.get());
    TASKS.merge(key, 1, Integer::sum);
    return predictor;
  }

  static synchronized void release(Key key) {
    TASKS.computeIfPresent(key, (any, tasks) -> tasks == 1 ? null : tasks - 1);
  }

  static synchronized void closeIdle(Predicate<Key> which) {
    for (Key key : List.copyOf(OPEN.keySet())) {
      if (which.test(key) && !TASKS.containsKey(key)) {
        Objects.requireNonNull(OPEN.remove(key)).close();
      }
    }
  }
}
