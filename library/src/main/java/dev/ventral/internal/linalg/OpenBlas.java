package dev.ventral.internal.linalg;

import dev.ventral.engine.EngineException;
import java.io.File;
import java.io.IOException;
import org.bytedeco.javacpp.Loader;
import org.bytedeco.openblas.global.openblas;

/** Loads OpenBLAS, which JavaCPP first unpacks from its jar into a cache folder. */
final class OpenBlas {
  private static volatile boolean loaded;

  private OpenBlas() {}

  /** Throws {@link EngineException}, with the folder and the remedy, if it cannot. */
  static void load() {
    if (loaded) {
      return;
    }
    try {
      Loader.load(openblas.class);
      // OpenBLAS's own threads would make the bits depend on their number.
      openblas.blas_set_num_threads(1);
      loaded = true;
    } catch (LinkageError | RuntimeException e) {
      throw new EngineException(
          ("cannot load OpenBLAS for %s, which is unpacked into %s and needs about 100 MB there;"
                  + " free some space, or add -Dorg.bytedeco.javacpp.cachedir=FOLDER to JAVA_OPTS")
              .formatted(Loader.getPlatform(), cacheFolder()),
          e);
    }
  }

  private static String cacheFolder() {
    try {
      File folder = Loader.getCacheDir();
      return "%s (%d MB free)".formatted(folder, folder.getUsableSpace() >> 20);
    } catch (IOException noneIsWritable) {
      return "~/.javacpp (which cannot be written)";
    }
  }
}
