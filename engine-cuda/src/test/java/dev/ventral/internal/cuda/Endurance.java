package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.PoolPyramid;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.Emulator.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Extracts features from 10,000 small images of mixed sizes, some failing, and watches memory. */
final class Endurance {
  private static final int EXTRACTIONS = 10_000;
  private static final int WARM_UP = 2_000;

  /** Over the measured extractions, this is a leak of 400 bytes each. */
  private static final long ALLOWED_GROWTH_KIB = 3 << 10;

  private static final Omp FIRST =
      new Omp(Samples.unitRows(1, 12, 4), Window.of(2, 1), Conditioning.NONE, 1, 0, 0);
  private static final Omp SECOND =
      new Omp(Samples.unitRows(2, 8, 216), Window.of(3, 1), Conditioning.NONE, 1, 0, 0);

  private Endurance() {}

  public static void main(String[] args) throws IOException {
    Emulator.folder();
    int failures = 0;
    try (Engine engine = Engines.open("cuda", EngineOptions.defaults());
        Plan first = engine.prepare(FIRST);
        Plan second = engine.prepare(SECOND)) {
      long live = engine.liveBytes();
      long pooled = 0;
      long resident = 0;
      for (int i = 0; i < EXTRACTIONS; i++) {
        if (i == WARM_UP) {
          pooled = Emulator.allocatedBytes(0);
          resident = residentKib();
        }
        Setting.REFUSE_LAUNCH.set(i % 7 == 0 ? 1 + i % 5 : 0);
        try {
          extract(
              engine,
              first,
              second,
              Samples.gaussian(i, 2 + i % 4, 3 + i % 3, i % 11 == 0 ? 3 : 1));
        } catch (EngineException | IllegalArgumentException expected) {
          failures++;
        }
        assertThat(engine.liveBytes()).isEqualTo(live);
      }
      assertThat(Emulator.allocatedBytes(0)).as("pooled device memory").isEqualTo(pooled);
      assertThat(residentKib() - resident)
          .as("growth of resident KiB")
          .isLessThan(ALLOWED_GROWTH_KIB);
    }
    assertThat(Emulator.allocatedBytes(0)).as("device memory after closing").isZero();
    assertThat(failures).isBetween(1_500, 2_500);
    System.out.println(EXTRACTIONS + " extractions");
  }

  private static void extract(Engine engine, Plan first, Plan second, Array image) {
    try (Scope scope = engine.newScope()) {
      Tensor cells = scope.apply(new PoolCells(1), scope.apply(first, scope.upload(image)));
      Tensor pyramid = scope.apply(new PoolPyramid(List.of(1, 2)), scope.apply(second, cells));
      scope.apply(new Normalize(), scope.apply(new Flatten(), pyramid)).read(0);
    }
  }

  private static long residentKib() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }
}
