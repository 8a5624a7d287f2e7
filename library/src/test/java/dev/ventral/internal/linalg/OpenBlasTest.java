package dev.ventral.internal.linalg;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.EngineException;
import dev.ventral.internal.io.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class OpenBlasTest {
  /** Multiplies twice, with JavaCPP's cache in the given folder, and prints each failure. */
  static final class Multiplier {
    private Multiplier() {}

    public static void main(String[] arguments) {
      System.setProperty("org.bytedeco.javacpp.cachedir", arguments[0]);
      for (int attempt = 1; attempt <= 2; attempt++) {
        try {
          Lapack.gramOfRows(Matrix.zeros(1, 1));
        } catch (EngineException e) {
          System.out.println(attempt + ": " + e.getMessage());
        }
      }
    }
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFullCacheFolderIsNamedWithARemedy(@TempDir Path cache) throws Exception {
    List<String> command =
        new ArrayList<>(List.of("sh", "-c", "ulimit -f 1000; exec \"$@\" </dev/null", "sh"));
    command.addAll(Programs.java("64m", Multiplier.class, cache));

    assertThat(Programs.run(new ProcessBuilder(command)))
        .contains("1: cannot load OpenBLAS", "2: cannot load OpenBLAS")
        .contains(cache.toRealPath().toString(), "MB free", "-Dorg.bytedeco.javacpp.cachedir=");
  }
}
