package dev.ventral.spark;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The engine {@code cpu} posing as four devices. It logs where it is opened, and can stall in the
 * middle of its work so that the test knows whom to kill. Files are in the folder {@code
 * probe.folder}.
 */
public final class ProbeProvider implements EngineProvider {
  /** Whoever finds this file after a few batches renames it to {@code stalled-PID}. */
  static final String TRAP = "trap";

  private static final int BATCHES_BEFORE_STALL = 5;
  private static final AtomicInteger BATCHES_SINCE_TRAP = new AtomicInteger();

  static Path file(String name) {
    return Path.of(System.getProperty("probe.folder"), name);
  }

  static void log(String event) {
    try {
      Files.writeString(
          file("events"), event + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String name() {
    return "probe";
  }

  @Override
  public int priority() {
    return -1;
  }

  @Override
  public Availability probe() {
    return new Availability(List.of("a", "b", "c", "d"), "for tests");
  }

  @Override
  public Engine open(EngineOptions options) {
    log("process %d opens device %d".formatted(ProcessHandle.current().pid(), options.device()));
    Engine cpu = Engines.open("cpu", options.withDevice(0));
    return (Engine)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Engine.class},
            (proxy, method, arguments) -> {
              if (method.getName().equals("newScope")) {
                stallIfAsked();
              }
              return method.invoke(cpu, arguments);
            });
  }

  private static void stallIfAsked() throws IOException, InterruptedException {
    if (!Files.exists(file(TRAP))) {
      BATCHES_SINCE_TRAP.set(0);
    } else if (BATCHES_SINCE_TRAP.incrementAndGet() >= BATCHES_BEFORE_STALL
        && file(TRAP)
            .toFile()
            .renameTo(file("stalled-" + ProcessHandle.current().pid()).toFile())) {
      Thread.sleep(Long.MAX_VALUE);
    }
  }
}
