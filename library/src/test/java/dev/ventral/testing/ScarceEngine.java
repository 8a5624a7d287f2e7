package dev.ventral.testing;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineException;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Scope;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;

/** Two devices that ask for batches of 8 and have memory for 2, computing on {@code cpu}. */
public final class ScarceEngine implements EngineProvider {
  public static final String NAME = "scarce";

  /** The devices that have finished any work, and the number of batches refused. */
  public static final Set<Integer> USED = ConcurrentHashMap.newKeySet();

  public static final AtomicInteger REFUSALS = new AtomicInteger();

  /** The number of gray pictures uploaded. */
  public static final AtomicInteger PICTURES = new AtomicInteger();

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public int priority() {
    return -1;
  }

  @Override
  public Availability probe() {
    return new Availability(List.of("first", "second"), "for tests");
  }

  @Override
  public Engine open(EngineOptions options) {
    Engine cpu = Engines.open("cpu", options.withDevice(0));
    return intercept(
        Engine.class,
        cpu,
        (method, arguments) ->
            switch (method) {
              case "preferredBatch" -> 8;
              case "isAccelerator" -> true;
              case "newScope" -> scope(cpu.newScope(), options.device());
              default -> null;
            });
  }

  private static Scope scope(Scope real, int device) {
    return intercept(
        Scope.class,
        real,
        (method, arguments) -> {
          if (method.equals("upload") && arguments[0] instanceof List<?> items) {
            if (items.size() > 2) {
              REFUSALS.incrementAndGet();
              throw new EngineException.OutOfMemory("no room for " + items.size());
            }
            USED.add(device);
            items.stream()
                .map(item -> ((HostArray) item).shape())
                .filter(shape -> shape.rank() == 3 && shape.columns() == 1)
                .forEach(picture -> PICTURES.incrementAndGet());
          }
          return null;
        });
  }

  /** Answers a call with the override's result or, where that is null, with the real object's. */
  private static <T> T intercept(
      Class<T> type, T real, BiFunction<String, Object[], Object> override) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              Object answer = override.apply(method.getName(), arguments);
              try {
                return answer != null ? answer : method.invoke(real, arguments);
              } catch (java.lang.reflect.InvocationTargetException e) {
                throw e.getCause();
              }
            }));
  }
}
