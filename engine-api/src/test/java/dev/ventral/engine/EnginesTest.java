package dev.ventral.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Providers are listed only for a context class loader, so that none leaks from the test jar. */
public class EnginesTest {
  @TempDir Path folder;

  @Test
  void autoTakesTheBestThatStarts() throws IOException {
    withProviders(
        List.of(Slow.class, Broken.class, Quick.class),
        () -> {
          assertThat(Engines.providers())
              .map(EngineProvider::name)
              .containsExactly("broken", "quick", "slow");
          assertThat(Engines.select("auto").name()).isEqualTo("quick");
          assertThat(Engines.select("slow").name()).isEqualTo("slow");
        });
  }

  @Test
  void anEngineAskedForByNameIsNeverReplaced() throws IOException {
    withProviders(
        List.of(Broken.class, Quick.class),
        () -> {
          assertThatThrownBy(() -> Engines.open("broken", EngineOptions.defaults()))
              .isInstanceOf(EngineException.class)
              .hasMessage("engine broken cannot start: plug it in");
          assertThatIllegalArgumentException()
              .isThrownBy(() -> Engines.select("quik"))
              .withMessage("there is no engine 'quik'; choose auto, broken, quick");
        });
  }

  @Test
  void autoGivesTheReasonsWhenNothingStarts() throws IOException {
    withProviders(
        List.of(Broken.class),
        () ->
            assertThatThrownBy(() -> Engines.select("auto"))
                .isInstanceOf(EngineException.class)
                .hasMessageContaining("plug it in"));
  }

  @Test
  void anEmptyClassPathNamesTheMissingJar() {
    assertThatThrownBy(Engines::providers)
        .isInstanceOf(EngineException.class)
        .hasMessageContaining("ventral-engine-cpu");
  }

  @Test
  void optionsAreCheckedAndKeepEachOther() {
    EngineOptions options =
        EngineOptions.defaults().withDevice(2).withThreads(3).withPrecision(Precision.FAST);
    assertThat(List.of(options.device(), options.threads(), options.precision()))
        .isEqualTo(List.of(2, 3, Precision.FAST));
    assertThatIllegalArgumentException().isThrownBy(() -> options.withThreads(0));
    assertThatIllegalArgumentException().isThrownBy(() -> options.withDevice(-1));
  }

  private void withProviders(List<Class<?>> providers, Runnable test) throws IOException {
    Path services = Files.createDirectories(folder.resolve("META-INF/services"));
    Files.write(
        services.resolve(EngineProvider.class.getName()),
        providers.stream().map(Class::getName).toList());
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, before)) {
      thread.setContextClassLoader(loader);
      test.run();
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  abstract static class Listed implements EngineProvider {
    @Override
    public String name() {
      return getClass().getSimpleName().toLowerCase(Locale.ROOT);
    }

    @Override
    public int priority() {
      return List.of("slow", "quick", "broken").indexOf(name());
    }

    @Override
    public Availability probe() {
      return this instanceof Broken
          ? Availability.none("plug it in")
          : new Availability(List.of("a device"), "ready");
    }

    @Override
    public Engine open(EngineOptions options) {
      throw new AssertionError("choosing an engine must not open " + name());
    }
  }

  public static final class Slow extends Listed {}

  public static final class Quick extends Listed {}

  public static final class Broken extends Listed {}
}
