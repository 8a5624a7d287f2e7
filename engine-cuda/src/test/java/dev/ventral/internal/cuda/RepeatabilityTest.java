package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.Emulator.Setting;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An item's bits depend neither on the other items of its batch nor on the free memory. */
@ExtendWith(Emulator.class)
class RepeatabilityTest {
  private static final EngineOptions DEFAULTS = EngineOptions.defaults();
  private static final Window WINDOW = Window.of(3, 1);
  private static final Array FILTERS = Samples.unitRows(1, 40, 9 * 70);
  private static final List<Op> CORRELATING =
      List.of(
          new Correlate(FILTERS, WINDOW, Conditioning.NONE),
          new Omp(FILTERS, WINDOW, Conditioning.NONE, 3, 0, 0));

  @Test
  void eachItemGetsMatrixProductsOfItsOwnShape() {
    List<Array> maps = List.of(Samples.gaussian(2, 5, 5, 70), Samples.gaussian(3, 5, 7, 70));
    CORRELATING.forEach(op -> assertSameAloneAsTogether(op, maps));
  }

  @Test
  void aFullItemLeavesItsSparseNeighboursOnTheirRoute() {
    List<HostArray> maps =
        List.of(
            Samples.scattered(2, 0.03, 5, 5, 70).sparse(),
            Samples.scattered(3, 0.5, 5, 5, 70).sparse(),
            Samples.scattered(4, 0.03, 4, 6, 70).sparse());
    CORRELATING.forEach(op -> assertSameAloneAsTogether(op, maps));
  }

  @Test
  void statisticsTakeEachItemsOwnRoute() {
    HostArray codes = Samples.scattered(1, 0.2, 20, 8).sparse();
    List<HostArray> signals =
        List.of(Samples.scattered(2, 0.02, 20, 90).sparse(), Samples.gaussian(3, 20, 90).sparse());
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope scope = engine.newScope()) {
      Tensor[] inputs = {scope.upload(signals), scope.upload(List.of(codes, codes))};
      assertThat(Emulator.countsOf(() -> scope.apply(new CodeStatistics(), inputs)))
          .containsEntry("launches.statisticsDense", 1L);
    }
  }

  /** The large terms cancel, and whichever small ones were added to them before that are lost. */
  @ParameterizedTest
  @EnumSource(Reduce.Axis.class)
  void aLongItemDoesNotChangeTheOrderOfAShortOnesSums(Reduce.Axis axis) {
    float[] terms = new float[200];
    Arrays.fill(terms, 1);
    terms[0] = 0x1p80f;
    terms[64] = -0x1p80f;
    boolean alongRows = axis == Reduce.Axis.COLUMNS;
    assertSameAloneAsTogether(
        new Reduce(Reduction.SUM, axis),
        List.of(
            Array.of(alongRows ? Shape.of(1, 200) : Shape.of(200, 1), terms),
            Array.zeros(alongRows ? Shape.of(1, 4000) : Shape.of(4000, 1))));
  }

  @Test
  void freeMemoryDoesNotChangeTheChunks() {
    Array rows = Samples.gaussian(2, 400, 9 * 70);
    List<Map<String, Long>> counts =
        List.of(countsWithMemory(1 << 20, rows), countsWithMemory(4 << 10, rows));
    assertThat(counts).allSatisfy(each -> assertThat(each).containsEntry("products", 1L));
  }

  private static Map<String, Long> countsWithMemory(long kib, Array rows) {
    Setting.MEMORY_KIB.set(kib);
    try (Engine engine = Engines.open("cuda", DEFAULTS)) {
      return Emulator.countsOf(() -> Samples.run(engine, Correlate.rowsWith(FILTERS), rows));
    }
  }

  private static void assertSameAloneAsTogether(Op op, List<? extends HostArray> items) {
    try (Engine engine = Engines.open("cuda", DEFAULTS);
        Scope scope = engine.newScope()) {
      Tensor together = scope.apply(op, scope.upload(items));
      for (int item = 0; item < items.size(); item++) {
        assertThat(together.read(item))
            .as("item %d of %s", item, op)
            .isEqualTo(Samples.run(engine, op, items.get(item)).get(0));
      }
    }
  }
}
