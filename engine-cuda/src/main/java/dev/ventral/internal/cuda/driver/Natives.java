package dev.ventral.internal.cuda.driver;

import dev.ventral.engine.EngineException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Loads the driver, once. */
public final class Natives {
  private static final String DRIVER = LibraryFolders.WINDOWS ? "nvcuda.dll" : "libcuda.so.1";
  private static final Set<Path> SHARED = new HashSet<>();
  private static @Nullable Driver driver;

  private Natives() {}

  /**
   * Returns the driver. Where there is none, no native code is unpacked or loaded.
   *
   * @throws EngineException with the cause and its remedy, if the driver cannot be used
   */
  public static synchronized Driver driver() {
    if (driver == null) {
      checkPlatform();
      LibraryFolders folders = LibraryFolders.ofThisProcess();
      Optional<Path> chosen = LibraryFolders.find(DRIVER, folders.chosen());
      if (chosen.isEmpty()
          && LibraryFolders.find(DRIVER, folders.standard()).isEmpty()
          && !inLoaderCache()) {
        throw new EngineException(
            "no NVIDIA driver was found (%s); on a machine with an NVIDIA GPU install driver 525 or later, and start a container with --gpus all"
                .formatted(DRIVER));
      }
      try {
        chosen.ifPresent(Natives::loadShared);
        driver = new JcudaLoader().newDriver();
      } catch (LinkageError e) {
        throw new EngineException(
            "the driver or JCuda does not load (%s); check nvidia-smi, that JCuda's jars are on the class path, and that java.io.tmpdir allows programs to run"
                .formatted(e),
            e);
      }
    }
    return driver;
  }

  /** Loads a library by its path, so that a binding which asks for it by name will get it. */
  static synchronized void loadShared(Path library) {
    if (!SHARED.contains(library)) {
      try {
        System.load(library.toString());
      } catch (UnsatisfiedLinkError e) {
        // Another copy of this class, in an application server say, has put it in the process.
        if (!String.valueOf(e.getMessage()).contains("already loaded")) {
          throw e;
        }
      }
      SHARED.add(library);
    }
  }

  private static void checkPlatform() {
    String system = System.getProperty("os.name");
    String processor = System.getProperty("os.arch");
    if (!(system.equals("Linux") || LibraryFolders.WINDOWS) || !processor.matches("amd64|x86_64")) {
      throw new EngineException(
          "it needs Linux or Windows on x86-64, not %s on %s; use the engine cpu"
              .formatted(system, processor));
    }
  }

  private static boolean inLoaderCache() {
    try {
      return Files.readString(Path.of("/etc/ld.so.cache"), StandardCharsets.ISO_8859_1)
          .contains(DRIVER);
    } catch (IOException noCache) {
      return false;
    }
  }
}
