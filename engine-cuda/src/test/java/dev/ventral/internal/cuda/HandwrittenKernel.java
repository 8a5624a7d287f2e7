package dev.ventral.internal.cuda;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.op.Routes;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.stream.IntStream;

/** Runs a few lines of PTX on the emulator, in the place of the kernel {@code unary}. */
final class HandwrittenKernel {
  private static final String FRAME =
      """
      // elementwise.cu
      .version 8.0
      .target sm_60
      .address_size 64
      .const .align 4 .b8 table[8] = {1, 0, 0, 0, 255, 2, 0, 0};
      .visible .entry unary(.param .u64 x, .param .u64 size, .param .u32 function, .param .u64 y)
      {
        .reg .pred %p<4>;
        .reg .b16 %rs<2>;
        .reg .b32 %r<4>;
        .reg .b64 %rd<4>;
        .reg .f32 %f<2>;
        .reg .f64 %fd<2>;
        .reg .b32 %lane;
        .reg .b64 %result;
        .shared .align 8 .b8 first[16];
        .shared .align 8 .b8 second[16];
        mov.u32 %lane, %laneid;
        ld.param.u64 %result, [y];
        BODY
        ret;
      }
      """;

  private HandwrittenKernel() {}

  /**
   * Runs one block of eight warps, and returns the words at {@code %result}, of which there may be
   * up to 256. The body can use whatever {@link #FRAME} declares.
   */
  static int[] run(String body, int words) {
    Emulator.plant(CudaKernel.UNARY, FRAME.replace("BODY", body));
    try (Engine engine = Gemm.OWN.open(EngineOptions.defaults(), Routes.BEST, false)) {
      float[] result = Samples.run(engine, Unary.ABS, Array.zeros(Shape.of(words))).get(0).data();
      return IntStream.range(0, words).map(i -> Float.floatToRawIntBits(result[i])).toArray();
    }
  }
}
