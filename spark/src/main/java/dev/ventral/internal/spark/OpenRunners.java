package dev.ventral.internal.spark;

import dev.ventral.internal.run.Runner;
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
final class OpenRunners {
  private static final Map<Key, Opened> OPEN = new HashMap<>();

  /** One model on some devices. */
  record Key(String model, Placement placement) {}

  /** A model that is ready to run. */
  static final class Opened {
    final Runner runner;
    final List<String> labels;
    private int tasks;

    Opened(Runner runner, List<String> labels) {
      this.runner = runner;
      this.labels = labels;
    }
  }

  private OpenRunners() {}

  static synchronized Opened acquire(Key key, Supplier<Opened> opener) {
    Opened opened = OPEN.get(key);
    if (opened == null) {
      closeIdle(
          other -> !Collections.disjoint(other.placement().devices(), key.placement().devices()));
      opened = opener.get();
      OPEN.put(key, opened);
    }
    opened.tasks++;
    return opened;
  }

  static synchronized void release(Opened opened) {
    opened.tasks--;
  }

  static synchronized void closeIdle(Predicate<Key> which) {
    for (Key key : List.copyOf(OPEN.keySet())) {
      if (which.test(key) && Objects.requireNonNull(OPEN.get(key)).tasks == 0) {
        OPEN.remove(key).runner.close();
      }
    }
  }
}
