package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.CodeStatistics;
import dev.ventral.engine.op.Conditioning;
import dev.ventral.engine.op.Correlate;
import dev.ventral.engine.op.Flatten;
import dev.ventral.engine.op.Gather;
import dev.ventral.engine.op.Nearest;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.Reduce;
import dev.ventral.engine.op.Reduction;
import dev.ventral.engine.op.Window;
import dev.ventral.internal.cuda.Emulator.Card;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.internal.cuda.op.Routes;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sizes at the edges of this engine's own kernels, which the conformance suite cannot know. */
@ExtendWith(Emulator.class)
@ParameterizedClass(name = "backwards: {0}")
@ValueSource(booleans = {false, true})
class LargeCasesTest {
  @Parameter boolean backwards;
  private Engine engine;

  @BeforeEach
  void open() {
    if (backwards) {
      Setting.REVERSE_ORDER.set(1);
      Setting.GUARD_BEFORE.set(1);
      Card.GTX_1080.pose();
    } else if (!Emulator.REPLACED) {
      Card.H100.pose();
    }
    engine = CudaProvider.open(EngineOptions.defaults(), Routes.BEST, cublas -> true, false);
  }

  @AfterEach
  void close() {
    if (engine != null) {
      engine.close();
    }
  }

  @ParameterizedTest(name = "length {0}, {1} atoms, sparsity {2}")
  @CsvSource({
    "128, 96, 5",
    "128, 97, 5",
    "128, 320, 5",
    "128, 321, 5",
    "129, 320, 5",
    "200, 257, 6",
    "200, 513, 10",
    "200, 1000, 10",
    "200, 1000, 11",
    "160, 1025, 5",
    "128, 4096, 5",
    "160, 4096, 10",
    "128, 4097, 5",
    "256, 1024, 32",
    "512, 2048, 64"
  })
  void recoversPlantedCodes(int length, int atoms, int sparsity) {
    checkRecovery(length, atoms, sparsity, 11, 1);
  }

  /** No atom stands out in noise, so every step depends on the refits before it. */
  @ParameterizedTest(name = "length {0}, {1} atoms, sparsity {2}")
  @CsvSource({"256, 1024, 32", "512, 2048, 64"})
  void findsTheLongCodesThatTheReferenceDoes(int length, int atoms, int sparsity) {
    Op op = Omp.ofRows(Samples.unitRows(1, atoms, length), sparsity);
    agrees(op, 1e-4, Samples.gaussian(2, 3, length));
  }

  /** Each axis has copies of both signs, in other lanes and warps and in the last run of four. */
  @ParameterizedTest(name = "{0} atoms, sparsity {1}")
  @CsvSource({"300, 5", "1100, 5", "1100, 10", "1100, 11"})
  void givesTiesToTheLowestAtom(int count, int sparsity) {
    int length = 13;
    Array atoms = Array.zeros(Shape.of(count, length));
    for (int atom = 0; atom < count; atom++) {
      // The last axis has only the last atom.
      int axis = atom == count - 1 ? length - 1 : atom / 7 % (length - 1);
      atoms.data()[atom * length + axis] = atom % 3 == 0 ? -1 : 1;
    }
    Array signals = Samples.gaussian(1, 9, length);
    for (int i = 0; i < signals.data().length; i++) {
      signals.data()[i] = Math.round(signals.data()[i]);
    }
    Op op = Omp.ofRows(atoms, sparsity);
    assertThat(Samples.run(engine, op, signals).get(0))
        .isEqualTo(Samples.expected(op, signals).get(0));
  }

  @ParameterizedTest
  @CsvSource({"96, 1e-30", "96, 1e30", "400, 1e-30", "400, 1e30"})
  void codesSignalsWhoseSquaresLeaveFloat32(int atoms, float scale) {
    checkRecovery(128, atoms, 3, 5, scale);
  }

  @Test
  @EnabledIfSystemProperty(
      named = "ventral.test.gpu",
      matches = "true",
      disabledReason = "slow on the emulator")
  void recoversPlantedCodesAtTheSizeUsedForEmbeddings() {
    checkRecovery(768, 16_384, 32, engine.fingerprint().contains("emulated") ? 3 : 2000, 1);
  }

  @ParameterizedTest(name = "{0} filters of length {1}")
  @CsvSource({"1, 3", "4, 8", "5, 8", "4, 9"})
  void projectsShortRowsOntoAFewFilters(int count, int length) {
    Array filters = Samples.gaussian(1, count, length);
    Array map = Samples.gaussian(2, 17, 31, length);
    agrees(Correlate.rowsWith(filters), 1e-6, map);
    Conditioning centred = new Conditioning(true, Conditioning.Divisor.CONSTANT, 2);
    agrees(new Correlate(filters, Window.POINT, centred), 1e-6, map);
  }

  @Test
  void poolsMoreChannelsThanOneBand() {
    agrees(new PoolCells(3), 0, Samples.scattered(1, 0.01, 7, 9, 1100).sparse());
  }

  @Test
  void accumulatesOverSeveralBandsOfFilters() {
    Conditioning contrast = new Conditioning(false, Conditioning.Divisor.FLOORED_NORM, 0.1f);
    Op op = new Correlate(Samples.gaussian(1, 261, 9 * 200), new Window(3, 1, 1, 1), contrast);
    agrees(op, 1e-6, Samples.scattered(2, 0.04, 5, 6, 200).sparse());
  }

  @Test
  void sumsStatisticsOverSeveralBandsAndManyUsers() {
    HostArray codes = Samples.scattered(1, 0.5, 700, 5).sparse();
    agrees(new CodeStatistics(), 1e-6, Samples.scattered(2, 0.02, 700, 2100).sparse(), codes);
    agrees(new CodeStatistics(), 1e-6, Samples.gaussian(3, 700, 300), codes);
  }

  @Test
  void reducesAndNormalisesWithWholeBlocks() {
    Array wide = Samples.gaussian(1, 3, 42_000);
    agrees(new Normalize(), 1e-6, wide);
    agrees(new Reduce(Reduction.SUM, Reduce.Axis.COLUMNS), 1e-6, wide);
    agrees(new Reduce(Reduction.SUM, Reduce.Axis.ROWS), 1e-6, wide.reshape(3000, 42));
    agrees(new Reduce(Reduction.MAX, Reduce.Axis.ROWS), 0, wide.reshape(126_000, 1));
  }

  @Test
  void matchesPrototypesOverSeveralTilesAndFindsOneCutFromTheMap() {
    Array map = Samples.gaussian(1, 20, 19, 4);
    Window window = new Window(4, 1, 1, 2);
    Array windows = Samples.expected(new Gather(window, Conditioning.NONE), map).get(0);
    Array prototypes = Samples.gaussian(2, 260, 64);
    System.arraycopy(windows.row(333), 0, prototypes.data(), 259 * 64, 64);
    Op op = new Nearest(prototypes, window, Nearest.Metric.EUCLIDEAN);
    agrees(op, 1e-6, map);
    assertThat(Samples.run(engine, op, map).get(0).get(0, 259)).isZero();
  }

  @Test
  void carriesMoreThanItsPinnedMemoryHolds() {
    Array large = Samples.gaussian(1, 9_500_000);
    assertThat(Samples.run(engine, new Flatten(), large).get(0).reshape(9_500_000))
        .isEqualTo(large);
  }

  private void agrees(Op op, double tolerance, HostArray... inputs) {
    List<Array> expected = Samples.expected(op, inputs);
    List<Array> actual = Samples.run(engine, op, inputs);
    for (int output = 0; output < expected.size(); output++) {
      assertThat(Samples.relativeError(actual.get(output), expected.get(output)))
          .isBetween(0.0, tolerance);
    }
  }

  /** Weights that fall steadily make the planted atoms, the last among them, the ones OMP takes. */
  private void checkRecovery(int length, int atoms, int sparsity, int signals, float scale) {
    Array dictionary = Samples.unitRows(atoms, atoms, length);
    Array codes = Array.zeros(Shape.of(signals, atoms));
    Array mixed = Array.zeros(Shape.of(signals, length));
    for (int signal = 0; signal < signals; signal++) {
      for (int k = 0; k < sparsity; k++) {
        int atom = Math.floorMod(-1 - signal - k * (atoms / sparsity), atoms);
        float weight = (float) (scale * Math.pow(-Math.pow(0.02, 1.0 / sparsity), k));
        codes.data()[signal * atoms + atom] = weight;
        for (int i = 0; i < length; i++) {
          mixed.data()[signal * length + i] += weight * dictionary.get(atom, i);
        }
      }
    }
    Array found = Samples.run(engine, Omp.ofRows(dictionary, sparsity), mixed).get(0);
    assertThat(Samples.relativeError(found, codes)).isBetween(0.0, 1e-5);
  }
}
