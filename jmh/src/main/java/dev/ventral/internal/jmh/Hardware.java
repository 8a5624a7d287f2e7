package dev.ventral.internal.jmh;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas_nolapack;

/** Describes what a run was measured on. */
final class Hardware {
  private static final Set<String> AVX512_KERNELS =
      Set.of("SkylakeX", "Cooperlake", "SapphireRapids");
  private static final Set<String> AVX2_KERNELS = Set.of("Haswell", "Zen");

  private Hardware() {}

  static String describe(Request request) throws IOException {
    String name = field("model name").orElse(System.getProperty("os.arch"));
    String model =
        field("cpu family")
            .flatMap(
                family ->
                    field("model")
                        .map(number -> " (family %s, model %s)".formatted(family, number)))
            .orElse("");
    String host =
        "%s%s, %d cores; %s; Java %s"
            .formatted(
                name,
                model,
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.name"),
                System.getProperty("java.version"));
    if (isEmulated(request.engine())) {
      return "the emulator, not a GPU; " + host;
    }
    try (Engine engine = request.job().openEngine()) {
      String card =
          request.onCard() ? Engines.select(request.engine()).probe().devices().get(0) + "; " : "";
      return "%s%s; engine `%s`".formatted(card, host, engine.fingerprint());
    }
  }

  static boolean isEmulated(String engine) {
    return Engines.select(engine).probe().devices().get(0).contains("emulated");
  }

  /**
   * Returns the kernel that OpenBLAS picks here. On a processor that it does not know it falls back
   * to an old one, which would lower every target, so that is an error.
   */
  static String openBlasKernel() throws IOException {
    List<String> said =
        Processes.run(
            Processes.java(OpenBlasLoader.class, "256m"), Map.of("OPENBLAS_VERBOSE", "2"));
    String kernel = Processes.after("Core:", said).orElse("unnamed");
    checkKernel(
        kernel,
        isHeldToAvx2() ? List.of("avx2") : List.of(field("flags").orElse("").split(" ", -1)));
    return kernel;
  }

  /** Returns whether the script has held this JVM, and the peers with it, to 256-bit vectors. */
  static boolean isHeldToAvx2() {
    return ManagementFactory.getRuntimeMXBean().getInputArguments().contains("-XX:UseAVX=2");
  }

  /** Returns a warning if other work has kept the processors busy in the last minute. */
  static String crowding() {
    OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
    double load = system.getSystemLoadAverage();
    return load > system.getAvailableProcessors() + 1
        ? "\n**The machine was busy** (load average %s), so only processor time can be relied on.\n"
            .formatted(RowCollector.number(load))
        : "";
  }

  static void checkKernel(String kernel, List<String> flags) {
    boolean wide = flags.contains("avx512f");
    if (flags.contains("avx2") && !(wide ? AVX512_KERNELS : AVX2_KERNELS).contains(kernel)) {
      throw new IllegalStateException(
          "OpenBLAS picked its %s kernel, which is no ceiling for this processor; set OPENBLAS_CORETYPE=%s"
              .formatted(kernel, wide ? "SkylakeX" : "Haswell"));
    }
  }

  private static Optional<String> field(String key) {
    Path info = Path.of("/proc/cpuinfo");
    try {
      List<String> lines = Files.exists(info) ? Files.readAllLines(info) : List.of();
      return Processes.after(
          key + ":", lines.stream().map(line -> line.replace("\t", "")).toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Loads OpenBLAS, which names its kernel only as it starts. */
  static final class OpenBlasLoader {
    private OpenBlasLoader() {}

    public static void main(String[] arguments) {
      Loader.load(openblas_nolapack.class);
    }
  }
}
