package dev.ventral.internal.cuda.driver;

import dev.ventral.engine.EngineException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Defines a copy of JCuda, and of our binding to it, whose natives come from a private folder.
 *
 * <p>Left alone, JCuda unpacks its natives to a fixed name in the shared temporary folder, and
 * loads whatever it finds there. But it first asks its class loader for them, and this one answers
 * with a fresh file that only this user can reach. An application's own use of JCuda is left
 * untouched.
 */
public final class JcudaLoader extends ClassLoader {
  private static final String BINDING = "dev.ventral.internal.cuda.jcuda.";

  private final Map<String, Path> unpacked = new ConcurrentHashMap<>();

  JcudaLoader() {
    super("ventral-jcuda", JcudaLoader.class.getClassLoader());
  }

  Driver newDriver() {
    try {
      return loadClass(BINDING + "JcudaDriver")
          .asSubclass(Driver.class)
          .getConstructor()
          .newInstance();
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException failure) {
        throw failure;
      }
      throw new LinkageError(String.valueOf(e.getCause()), e);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.toString(), e);
    }
  }

  /** Unpacks one of JCuda's libraries for as long as it takes to load it. */
  public void withLibrary(String name, Consumer<Path> load) {
    String fileName = System.mapLibraryName(name);
    try (InputStream packed = getResourceAsStream("lib/" + fileName)) {
      if (packed == null) {
        throw new UnsatisfiedLinkError(fileName + " is in no jar");
      }
      Path folder = Files.createTempDirectory("ventral-cuda-").toAbsolutePath();
      Path file = folder.resolve(fileName);
      try {
        Files.copy(packed, file);
        unpacked.put(name, file);
        load.accept(file);
      } finally {
        // Windows keeps a loaded library's file, and so its folder.
        unpacked.remove(name);
        file.toFile().delete();
        folder.toFile().delete();
      }
    } catch (IOException e) {
      throw new EngineException(
          "%s cannot be unpacked (%s); set java.io.tmpdir to a folder with room"
              .formatted(fileName, e),
          e);
    }
  }

  @Override
  protected @Nullable String findLibrary(String name) {
    Path file = unpacked.get(name);
    return file == null ? null : file.toString();
  }

  @Override
  protected synchronized Class<?> loadClass(String name, boolean resolve)
      throws ClassNotFoundException {
    if (!name.startsWith("jcuda.") && !name.startsWith(BINDING)) {
      return super.loadClass(name, resolve);
    }
    Class<?> loaded = findLoadedClass(name);
    return loaded != null ? loaded : findClass(name);
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] code = in.readAllBytes();
      return defineClass(name, code, 0, code.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }
}
