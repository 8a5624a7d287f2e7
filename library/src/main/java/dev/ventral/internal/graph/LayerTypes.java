package dev.ventral.internal.graph;

import dev.ventral.layer.LayerType;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the layer types on the class path. */
public final class LayerTypes {
  private LayerTypes() {}

  /** Returns every type, by name. */
  public static Map<String, LayerType> all() {
    Map<String, LayerType> types = new TreeMap<>();
    Stream.concat(Stream.of(new InputType(), new ConcatType()), services(LayerType.class).stream())
        .forEach(type -> types.putIfAbsent(type.name(), type));
    return types;
  }

  /** Returns the providers that our own class loader sees, then those of the thread's. */
  public static <S> List<S> services(Class<S> service) {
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
