package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.internal.cuda.driver.LibraryFolders;
import dev.ventral.internal.cuda.driver.Natives;
import dev.ventral.internal.kernels.CudaKernel;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Makes the emulator this JVM's CUDA driver, and puts its settings back after each test.
 *
 * <p>Where it cannot be built the tests are skipped, or fail if {@code CI} is {@code true}. With
 * {@code -Dventral.test.gpu=true} the installed driver is used instead, and tests that need the
 * emulator are skipped.
 */
public final class Emulator implements BeforeEachCallback, AfterEachCallback {
  /** Whether tests run on the installed driver. */
  static final boolean REPLACED = Boolean.getBoolean("ventral.test.gpu");

  /** The emulator's sources; tests run in the folder of a module. */
  private static final Path SOURCES = Path.of("../kernels/emulator").toAbsolutePath().normalize();

  private static final Map<Setting, Long> CHANGED = new HashMap<>();
  private static final AtomicInteger DEFECTS = new AtomicInteger();
  private static @Nullable Path folder;

  /** As in {@code emulator.h}, and described in {@code settings.cpp}. */
  public enum Setting {
    REVERSE_ORDER(0),
    GUARD_BEFORE(1),
    DEVICES(2),
    MEMORY_KIB(3),
    DRIVER_VERSION(4),
    REFUSE_LAUNCH(5),
    LOSE_DEVICE(6),
    CARD(7),
    KERNELS_OFF(8),
    NOISE_PERCENT(9),
    BROKEN_CUBLAS(10),
    REFUSE_ALLOCATION(11),
    DEFECT(12);

    private final int number;

    Setting(int number) {
      this.number = number;
    }

    /** Changes the setting for the rest of this test. */
    public void set(long value) {
      folder();
      CHANGED.putIfAbsent(this, exchange(this, value));
    }
  }

  /** The cards that the emulator can pose as, numbered as in {@code settings.cpp}. */
  public enum Card {
    GTX_1080(1),
    T4(2),
    RTX_3060(3),
    H100(4);

    private final int number;

    Card(int number) {
      this.number = number;
    }

    /** Gives engines opened in the rest of this test this card's memory, size and capability. */
    public void pose() {
      Setting.CARD.set(number);
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    if (!REPLACED) {
      folder();
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    CHANGED.forEach(Emulator::exchange);
    CHANGED.clear();
  }

  /** Builds and loads the emulator, the first time, and returns its folder. */
  public static synchronized Path folder() {
    Assumptions.assumeFalse(REPLACED, "this test needs the emulator");
    if (folder == null) {
      if (!canBuild()) {
        String reason = "the emulator needs g++ and python3 on Linux x86-64";
        assertThat(System.getenv("VENTRAL_REQUIRE_TOOLS")).as(reason).isNull();
        Assumptions.abort(reason);
      }
      Path built = Path.of(output(new ProcessBuilder(SOURCES.resolve("build").toString())).strip());
      System.setProperty(LibraryFolders.PROPERTY, built.toString());
      assertThat(Natives.driver().cards()).allMatch(card -> card.emulated());
      folder = built;
    }
    return folder;
  }

  /** Has engines that this test opens from now on load other PTX in place of a kernel's module. */
  static void plant(CudaKernel kernel, String ptx) {
    int defect = DEFECTS.incrementAndGet();
    String module = kernel.ptx().text().split("[ .]", 3)[1];
    try {
      Path planted = Files.createDirectories(folder().resolve("defects/" + defect));
      Files.writeString(planted.resolve(module + ".ptx"), ptx);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Setting.DEFECT.set(defect);
  }

  /** Returns the memory that the driver has given out on one device. */
  public static native long allocatedBytes(int device);

  /**
   * Returns what some work asks of the driver, by the names in {@code docs/emulator.md}. A count
   * that stays at zero is left out. Kernels run, and their instructions count, only at a wait.
   */
  public static Map<String, Long> countsOf(Runnable work) {
    Map<String, Long> before = counts();
    work.run();
    Map<String, Long> added = counts();
    added.replaceAll((name, total) -> total - before.getOrDefault(name, 0L));
    added.values().removeIf(count -> count == 0);
    return added;
  }

  /** Runs a program that must succeed, and returns its standard output. */
  static String output(ProcessBuilder command) {
    try {
      Process process = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
      String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
      assertThat(process.onExit().join().exitValue())
          .as("%s: %s", command.command(), output)
          .isZero();
      return output;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Map<String, Long> counts() {
    folder();
    StringBuilder text = new StringBuilder();
    for (long next = countsCharacter(0); next != 0; next = countsCharacter(text.length())) {
      text.append((char) next);
    }
    Map<String, Long> counts = new TreeMap<>();
    for (String line : text.toString().lines().toList()) {
      String[] parts = line.split("=", 2);
      counts.put(parts[0], Long.parseLong(parts[1]));
    }
    return counts;
  }

  private static native long countsCharacter(int index);

  private static long exchange(Setting setting, long value) {
    return exchange(setting.number, value);
  }

  private static native long exchange(int setting, long value);

  private static boolean canBuild() {
    return System.getProperty("os.name").equals("Linux")
        && System.getProperty("os.arch").equals("amd64")
        && isOnPath("g++")
        && isOnPath("python3");
  }

  private static boolean isOnPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .anyMatch(bin -> Files.isExecutable(Path.of(bin, program)));
  }
}
