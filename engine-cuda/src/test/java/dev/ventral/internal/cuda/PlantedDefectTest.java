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
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Plants defects in copies of the real kernels, and shows that the emulator catches each. */
@ExtendWith(Emulator.class)
class PlantedDefectTest {
  private static final String RIGHT = "right values";
  private static final String WRONG = "wrong values";
  private static final Array MATRIX = Samples.gaussian(1, 9, 700);
  private static final AtomicInteger DEFECTS = new AtomicInteger();

  @TempDir Path sources;

  @Test
  void aMissingBarrierGivesWrongValues() throws IOException {
    plant("gemm", "tile.cuh", "__syncthreads();", "");
    assertThat(outcome(false, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(WRONG);
    assertThat(outcome(true, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(WRONG);
  }

  @Test
  void aMissingWarpBarrierGivesWrongValues() throws IOException {
    plant("pool_cells", "pool_cells.cu", "band[i] = 0;\n      __syncwarp();", "band[i] = 0;");
    assertThat(outcome(false, new PoolCells(3), MATRIX.reshape(9, 10, 70))).isEqualTo(WRONG);
  }

  @Test
  void anOverrunMeetsTheGuardAfterTheBuffer() throws IOException {
    plant("elementwise", "elementwise.cu", "at < size", "at <= size");
    assertThat(outcome(false, Unary.ABS, MATRIX)).contains("ILLEGAL_ADDRESS");
    assertThat(outcome(true, Unary.ABS, MATRIX))
        .as("which is why both guards run")
        .isEqualTo(RIGHT);
  }

  @Test
  void anUnderrunMeetsTheGuardBeforeTheBuffer() throws IOException {
    plant(
        "elementwise",
        "elementwise.cu",
        "at = threadInGrid(); at < size",
        "at = threadInGrid() - 1; at < size");
    assertThat(outcome(true, Unary.ABS, MATRIX)).contains("ILLEGAL_ADDRESS");
  }

  @Test
  void anOverrunOfSharedMemoryTraps() throws IOException {
    plant(
        "normalize",
        "common.cuh",
        "partials[warpInBlock()] = value",
        "partials[threadIdx.x] = value");
    Array wide = MATRIX.reshape(1, 6300);
    assertThat(outcome(false, new Normalize(), wide)).contains("ILLEGAL_INSTRUCTION");
  }

  @Test
  void aLaneThatLeavesBeforeAShuffleFailsTheLaunch() throws IOException {
    plant(
        "normalize",
        "normalize.cu",
        "double squares = 0;",
        "if (threadIdx.x == 7) return; double squares = 0;");
    assertThat(outcome(false, new Normalize(), MATRIX)).contains("LAUNCH_FAILED");
  }

  @Test
  void aParameterThatDiffersFromThePtxIsRefused() throws IOException {
    plant("elementwise", "elementwise.cu", "Long size, int function,", "int size, int function,");
    assertThat(outcome(false, Unary.ABS, MATRIX)).contains("INVALID_PTX");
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
  void anUnchangedCopyPasses() throws IOException {
    plant("gemm", "tile.cuh", "__syncthreads();", "__syncthreads();");
    assertThat(outcome(false, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(RIGHT);
    assertThat(outcome(true, MatMul.ROWS_BY_ROWS, MATRIX, MATRIX)).isEqualTo(RIGHT);
  }

  /** Compiles a module with a change to one file, and has the emulator prefer it. */
  private void plant(String module, String file, String right, String wrong) throws IOException {
    int defect = DEFECTS.incrementAndGet();
    Path library = Emulator.folder().resolve("defects/%d/%s.so".formatted(defect, module));
    try (Stream<Path> originals = Files.list(Emulator.SOURCES.resolve("../src/main/cuda"))) {
      for (Path original : originals.toList()) {
        Files.copy(original, sources.resolve(original.getFileName()));
      }
    }
    String text = Files.readString(sources.resolve(file));
    assertThat(text).contains(right);
    Files.writeString(sources.resolve(file), text.replace(right, wrong));
    Emulator.output(
        new ProcessBuilder(
            Emulator.SOURCES.resolve("compile-module").toString(),
            sources.resolve(module + ".cu").toString(),
            library.toString()));
    Setting.DEFECT.set(defect);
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
