package dev.ventral.internal.service;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** Finds the classes that are listed under {@code META-INF/services}. */
public final class Services {
  private Services() {}

  /**
   * Returns the providers that the service's own class loader sees, then those of the thread's.
   * Containers set context loaders that cannot see us, and plug-ins that only they can see.
   */
  public static <S> List<S> load(Class<S> service) {
    Map<Class<?>, S> found = new LinkedHashMap<>();
    for (ClassLoader loader :
        Arrays.asList(service.getClassLoader(), Thread.currentThread().getContextClassLoader())) {
      if (sees(loader, service)) {
        ServiceLoader.load(service, loader).stream()
            .forEach(provider -> found.computeIfAbsent(provider.type(), type -> provider.get()));
      }
    }
    return List.copyOf(found.values());
  }

  private static boolean sees(@Nullable ClassLoader loader, Class<?> service) {
    try {
      return Class.forName(service.getName(), false, loader) == service;
    } catch (ClassNotFoundException e) {
      return false;
    }
  }
}
