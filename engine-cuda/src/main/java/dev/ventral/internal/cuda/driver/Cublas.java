package dev.ventral.internal.cuda.driver;

import dev.ventral.engine.EngineException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * An installed cuBLAS.
 *
 * @param major its major version, which decides the binding: JCublas for 12 and JavaCPP for 13
 * @param libraries its files, each after those that it needs
 */
public record Cublas(int major, List<Path> libraries) {
  /** Lists what is installed and can run on a driver of this version, best first. */
  public static List<Cublas> find(LibraryFolders where, int driverVersion) {
    List<Path> folders = where.all();
    Map<Integer, Cublas> found = new LinkedHashMap<>();
    for (Path folder : folders) {
      for (int major = Math.min(13, driverVersion / 1000); major >= 12; major--) {
        List<Path> libraries = new ArrayList<>();
        if (major == 13) {
          // JavaCPP's binding also links to the runtime, which may be a package of its own.
          String runtime = fileName("cudart", major);
          libraries.add(
              LibraryFolders.find(runtime, Stream.concat(Stream.of(folder), folders.stream()))
                  .orElse(folder.resolve(runtime)));
        }
        libraries.add(folder.resolve(fileName("cublasLt", major)));
        libraries.add(folder.resolve(fileName("cublas", major)));
        if (libraries.stream().allMatch(Files::isRegularFile)) {
          found.putIfAbsent(major, new Cublas(major, List.copyOf(libraries)));
        }
      }
    }
    return List.copyOf(found.values());
  }

  /**
   * Opens a handle on a stream.
   *
   * @throws EngineException if the libraries or their binding do not load
   */
  public Blas open(Driver.Queue queue) {
    try {
      libraries.forEach(Natives::loadShared);
      return major == 12 ? queue.cublas12() : new JavacppBlas(queue);
    } catch (LinkageError e) {
      throw new EngineException("it does not load (%s)".formatted(e), e);
    }
  }

  /** Says why this cuBLAS failed to start on a card and, for the known causes, what to do. */
  public String explain(EngineException failure, Driver.Card card) {
    String message = String.valueOf(failure.getMessage());
    String remedy = " (pip install nvidia-cublas-cu12 gives one that can)";
    if (major >= 13 && 10 * card.major() + card.minor() < 75) {
      return "it needs compute capability 7.5, and this card has %d.%d%s"
          .formatted(card.major(), card.minor(), remedy);
    }
    // The loader's complaint may lie several causes down.
    for (Throwable cause = failure; major >= 13 && cause != null; cause = cause.getCause()) {
      if (String.valueOf(cause.getMessage()).contains("GLIBC_")) {
        return "its binding needs glibc 2.34, as in Ubuntu 22.04 or RHEL 9" + remedy;
      }
    }
    return message;
  }

  @Override
  public String toString() {
    return "cuBLAS %d in %s".formatted(major, libraries.get(libraries.size() - 1).getParent());
  }

  private static String fileName(String library, int major) {
    return LibraryFolders.WINDOWS
        ? library + "64_" + major + ".dll"
        : "lib" + library + ".so." + major;
  }
}
