package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Op;
import dev.ventral.engine.op.MatMul;
import dev.ventral.engine.op.Normalize;
import dev.ventral.engine.op.PoolCells;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.Emulator.Setting;
import dev.ventral.internal.cuda.device.Buffer;
import dev.ventral.internal.cuda.device.CudaStream;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.cuda.op.Routes;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Plants defects in copies of the committed PTX, and shows that the emulator catches each. */
@ExtendWith(Emulator.class)
class PlantedDefectTest {
  private static final String RIGHT = "right values";
  private static final String WRONG = "wrong values";
  private static final Array MATRIX = Samples.gaussian(1, 9, 700);

  @Test
  void aWrongInstructionThatNoSourceHasGivesWrongValues() {
    assertThat(outcome(false, new Normalize(), MATRIX)).isEqualTo(RIGHT);
    plant(CudaKernel.NORMALIZE, "sqrt\\.rn\\.f64", "rcp.rn.f64");
    assertThat(outcome(false, new Normalize(), MATRIX)).isEqualTo(WRONG);
  }

  @Test
  void aWarpThatMissesABarrierFailsTheLaunch() {
    plant(
        CudaKernel.GEMM,
        "bar\\.sync",
        "{ .reg .pred %late; setp.ge.u32 %late, %tid.x, 32; @%late bar.sync 0; } $0");
    assertThat(outcome(false, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).contains("LAUNCH_FAILED");
  }

  @Test
  void aReadOfUnsetSharedMemoryGivesWrongValues() {
    plant(CudaKernel.NORMALIZE, "st\\.shared[^;]*;", "");
    assertThat(outcome(false, new Normalize(), MATRIX.reshape(1, 6300))).isEqualTo(WRONG);
  }

  @Test
  void aMissingBarrierGivesWrongValues() {
    plant(CudaKernel.GEMM, "bar\\.sync\\s+0;", "");
    assertThat(outcome(false, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(WRONG);
    assertThat(outcome(true, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(WRONG);
  }

  @Test
  void aMissingWarpBarrierGivesWrongValues() {
    plant(CudaKernel.POOL_CELLS, "bar\\.warp\\.sync\\s+-1;", "");
    assertThat(outcome(false, new PoolCells(3), MATRIX.reshape(9, 10, 70))).isEqualTo(WRONG);
  }

  @Test
  void anOverrunMeetsTheGuardAfterTheBuffer() {
    // The size grows by one.
    plant(CudaKernel.UNARY, "(%rd\\d+), \\[unary_param_1];", "$0 add.s64 $1, $1, 1;");
    assertThat(outcome(false, Unary.ABS, MATRIX)).contains("ILLEGAL_ADDRESS");
    assertThat(outcome(true, Unary.ABS, MATRIX))
        .as("which is why both guards run")
        .isEqualTo(RIGHT);
  }

  @Test
  void anUnderrunMeetsTheGuardBeforeTheBuffer() {
    // The input starts one value early.
    plant(CudaKernel.UNARY, "(%rd\\d+), \\[unary_param_0];", "$0 sub.s64 $1, $1, 4;");
    assertThat(outcome(true, Unary.ABS, MATRIX)).contains("ILLEGAL_ADDRESS");
  }

  @Test
  void anOverrunOfSharedMemoryFailsTheLaunch() {
    plant(CudaKernel.NORMALIZE, "partials\\[256]", "partials[8]");
    Array wide = MATRIX.reshape(1, 6300);
    assertThat(outcome(false, new Normalize(), wide)).contains("ILLEGAL_ADDRESS");
  }

  @Test
  void aLaneThatLeavesBeforeAShuffleFailsTheLaunch() {
    plant(CudaKernel.NORMALIZE, "ld\\.param", "setp.eq.u32 %p1, %tid.x, 7; @%p1 ret; $0");
    assertThat(outcome(false, new Normalize(), MATRIX)).contains("LAUNCH_FAILED");
  }

  @Test
  void aParameterThatDiffersFromThePtxIsRefused() {
    plant(CudaKernel.UNARY, "\\.u64 unary_param_1", ".u32 unary_param_1");
    assertThat(outcome(false, Unary.ABS, MATRIX)).contains("INVALID_VALUE");
  }

  @Test
  void aWrongLaunchParameterIsRefusedBeforeItReachesTheDriver() {
    try (CudaEngine engine = (CudaEngine) Gemm.OWN.open(EngineOptions.defaults())) {
      CudaStream stream = engine.device().borrowStream();
      Grid grid = Grid.ofThreads(1);
      Buffer none = Buffer.NONE;
      stream.launch(CudaKernel.UNARY, grid, none, 0L, 0, none);
      for (Runnable wrong :
          List.<Runnable>of(
              () -> stream.launch(CudaKernel.UNARY, grid, none, 0, 0, none),
              () -> stream.launch(CudaKernel.UNARY, grid, none, 0L, 0f, none),
              () -> stream.launch(CudaKernel.UNARY, grid, none, 0L, 0),
              () -> stream.launch(CudaKernel.UNARY, Grid.ofBlocks(1, 2048), none, 0L, 0, none))) {
        assertThatThrownBy(wrong::run).hasMessageContaining("unary takes [u64, u64, u32, u64]");
      }
      engine.device().giveBack(stream);
    }
  }

  @Test
  void anUnchangedCopyPasses() {
    plant(CudaKernel.GEMM, "bar\\.sync\\s+0;", "$0");
    assertThat(outcome(false, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(RIGHT);
    assertThat(outcome(true, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(RIGHT);
  }

  /** Changes the first match of a pattern in a kernel's PTX, and has the emulator run that. */
  private static void plant(CudaKernel kernel, String right, String wrong) {
    String ptx = kernel.ptx().text();
    int start = ptx.indexOf(".entry " + kernel.entry() + "(");
    assertThat(ptx.substring(start)).containsPattern(right);
    Emulator.plant(
        kernel, ptx.substring(0, start) + ptx.substring(start).replaceFirst(right, wrong));
  }

  private static String outcome(boolean backwards, Op op, Array... inputs) {
    Setting.REVERSE_ORDER.set(backwards ? 1 : 0);
    Setting.GUARD_BEFORE.set(backwards ? 1 : 0);
    try (Engine engine = Gemm.OWN.open(EngineOptions.defaults(), Routes.BEST, false)) {
      Array actual = Samples.run(engine, op, inputs).get(0);
      return Samples.relativeError(actual, Samples.expected(op, inputs).get(0)) < 1e-5
          ? RIGHT
          : WRONG;
    } catch (EngineException e) {
      return e.getMessage();
    }
  }
}
