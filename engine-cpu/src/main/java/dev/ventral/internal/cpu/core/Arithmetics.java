package dev.ventral.internal.cpu.core;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.util.Optional;

/** Chooses the fastest arithmetic that this JVM can run. */
public final class Arithmetics {
  private static final String VECTOR_MODULE = "jdk.incubator.vector";
  private static final Lazy<Arithmetic> BEST = new Lazy<>(Arithmetics::choose);

  private Arithmetics() {}

  /** Returns the fastest arithmetic. The first call logs why, if that is not the Vector API. */
  public static Arithmetic best() {
    return BEST.get();
  }

  /** Says what {@link #best} runs on, without loading native code. */
  public static String describeBest() {
    return vectorObstacle()
        .map(obstacle -> "OpenBLAS if it loads, and plain loops, which is slower: " + obstacle)
        .orElseGet(() -> VectorArithmetic.load().name());
  }

  /** Returns plain loops. */
  public static Arithmetic plain() {
    return new PlainArithmetic();
  }

  /** Returns plain loops with OpenBLAS for products, or alone if OpenBLAS does not load. */
  public static Arithmetic withoutVectors() {
    try {
      return BlasArithmetic.load();
    } catch (LinkageError missing) {
      logger().log(System.Logger.Level.DEBUG, "OpenBLAS did not load", missing);
      return plain();
    }
  }

  private static Arithmetic choose() {
    Optional<String> obstacle = vectorObstacle();
    if (obstacle.isEmpty()) {
      return VectorArithmetic.load();
    }
    Arithmetic fallback = withoutVectors();
    logger()
        .log(
            System.Logger.Level.WARNING,
            "engine cpu runs on %s, which is slower: %s"
                .formatted(fallback.name(), obstacle.get()));
    return fallback;
  }

  /** Returns why the Vector API is missing, or would be emulated hundreds of times slower. */
  private static Optional<String> vectorObstacle() {
    try {
      // The command line loads the module after start-up, so the boot layer need not have it.
      Class.forName(VECTOR_MODULE + ".FloatVector", false, Arithmetics.class.getClassLoader());
    } catch (ClassNotFoundException missing) {
      return Optional.of("start Java with --add-modules " + VECTOR_MODULE);
    }
    try {
      HotSpotDiagnosticMXBean vm =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      boolean optimising =
          isOn(vm, "UseCompiler")
              && (!isOn(vm, "TieredCompilation")
                  || vm.getVMOption("TieredStopAtLevel").getValue().equals("4"));
      if (!optimising) {
        return Optional.of("the C2 compiler is off; drop -Xint or -XX:TieredStopAtLevel");
      }
      return isOn(vm, "UseFMA") && Simd.LANES >= 4
          ? Optional.empty()
          : Optional.of("this processor or JVM has no fused multiply-add on vectors");
    } catch (IllegalArgumentException | LinkageError notHotSpot) {
      return Optional.of("the Vector API needs a HotSpot JVM with the module jdk.management");
    }
  }

  private static boolean isOn(HotSpotDiagnosticMXBean vm, String flag) {
    return Boolean.parseBoolean(vm.getVMOption(flag).getValue());
  }

  private static System.Logger logger() {
    return System.getLogger("dev.ventral.engine.cpu");
  }
}
