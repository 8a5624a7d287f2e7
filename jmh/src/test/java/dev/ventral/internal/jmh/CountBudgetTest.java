package dev.ventral.internal.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.jmh.work.CountedWork;
import dev.ventral.internal.jmh.work.Size;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the rows of {@code --counts}, at their full sizes, to budgets. Times are never judged. */
class CountBudgetTest {
  private static final String EMULATED = Path.of("../scripts/emulated").toAbsolutePath().toString();
  private static final String CLASS_PATH = System.getProperty("java.class.path");

  @TempDir Path folder;

  @BeforeAll
  static void buildEmulator() {
    try {
      Processes.run(List.of(EMULATED, "python3", "--version"), Map.of());
    } catch (IOException e) {
      String reason = "the emulator needs g++ and python3 on Linux x86-64: " + e.getMessage();
      assertThat(System.getenv("VENTRAL_REQUIRE_TOOLS")).as(reason).isNull();
      Assumptions.abort(reason);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"MHMP", "HMAX", "DEFAULT"})
  void aBatchWaitsAtMostFourTimesAndAllocatesNothing(CountedWork work) throws IOException {
    Map<String, Long> counts = counts(work, Size.GPU);
    assertThat(counts.get("waits")).isBetween(1L, 4L);
    assertThat(counts).containsEntry("allocations", 0L);
  }

  @Test
  void anIterationOfKsvdMovesAtMostAMegabyte() throws IOException {
    assertThat(bytesOverTheBus(counts(CountedWork.KSVD, Size.GPU))).isBetween(1L, 1_000_000L);
  }

  @Test
  void trainingMovesAtMostFiveGigabytesAndWaitsAtMostAThousandTimes() throws IOException {
    Map<String, Long> counts = counts(CountedWork.TRAIN, Size.GPU);
    assertThat(bytesOverTheBus(counts)).isBetween(1L, 5_000_000_000L);
    assertThat(counts.get("waits")).isBetween(1L, 1_000L);
  }

  @Test
  void mixedSizesOnASmallCardReuseThePoolAndNeverFlushIt() throws IOException {
    Map<String, Long> counts = counts(CountedWork.POOL, Size.GPU);
    assertThat(counts.get("allocations")).isBetween(1L, 600L);
    assertThat(counts.getOrDefault("drains", 0L)).isZero();
  }

  @Test
  void countsRepeatExactly() throws IOException {
    Map<String, Long> first = counts(CountedWork.MHMP, Size.SMOKE);
    Map<String, Long> second = counts(CountedWork.MHMP, Size.SMOKE);
    Stream.of("launches", "products", "waits", "allocations", "bytesUp", "bytesDown")
        .forEach(name -> assertThat(second).containsEntry(name, first.get(name)));
  }

  @Test
  void theCommandPrintsRequestsAndInstructionsAndSaysThatNoGpuRan() throws IOException {
    List<String> command = new ArrayList<>(List.of(EMULATED));
    command.addAll(
        Processes.java(
            Main.class,
            "512m",
            "--engine",
            "cuda",
            "--counts",
            "--smoke",
            "--only",
            "hmax",
            "--out",
            folder.toString()));
    Processes.run(command, Map.of());
    assertThat(folder.resolve("counts.md"))
        .content(StandardCharsets.UTF_8)
        .contains("the emulator, not a GPU", "Host CPU")
        .containsPattern("a batch of 32 \\| [1-9]")
        .containsPattern("one image \\| .*`gabor` [0-9]");
  }

  private static long bytesOverTheBus(Map<String, Long> counts) {
    return counts.getOrDefault("bytesUp", 0L) + counts.getOrDefault("bytesDown", 0L);
  }

  private Map<String, Long> counts(CountedWork work, Size size) throws IOException {
    return CountedRun.of(
        work, new CountedWork.Setup(size, "", folder, false), CLASS_PATH, EMULATED);
  }
}
