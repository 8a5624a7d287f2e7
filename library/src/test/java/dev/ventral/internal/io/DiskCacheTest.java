package dev.ventral.internal.io;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  @TempDir Path folder;

  /** Dies, as if killed, while an entry is being written. */
  static final class Victim {
    private Victim() {}

    public static void main(String[] arguments) {
      new DiskCache(Path.of(arguments[0]))
          .put(
              "abcd",
              new AbstractMap<>() {
                @Override
                public Set<Map.Entry<String, Array>> entrySet() {
                  Runtime.getRuntime().halt(0);
                  return Set.of();
                }
              });
    }
  }

  @Test
  void theNextRunRemovesWhatAKilledOneLeft() throws Exception {
    Programs.run(new ProcessBuilder(Programs.java("32m", Victim.class, folder)));
    assertThat(files()).isOne();

    assertThat(new DiskCache(folder).get("abcd")).isEmpty();

    assertThat(files()).isZero();
  }

  private long files() throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(Files::isRegularFile).count();
    }
  }
}
