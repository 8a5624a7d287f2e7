package dev.ventral.internal.cuda.driver;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The folders in which NVIDIA's libraries may lie, most deliberate first. */
public final class LibraryFolders {
  /** The system property that lists folders to search before all others. */
  public static final String PROPERTY = "ventral.cuda.path";

  static final boolean WINDOWS = File.separatorChar == '\\';

  private static final List<String> SYSTEM =
      List.of("/usr/lib/x86_64-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/nvidia/lib64");

  /** Where a toolkit or a conda environment keeps its libraries. */
  private static final List<String> IN_PREFIX =
      WINDOWS
          ? List.of("bin", "bin/x64", "Library/bin", "Lib/site-packages/nvidia/*/bin")
          : List.of("lib64", "lib", "lib/python3*/*-packages/nvidia/*/lib");

  private final String chosen;
  private final Map<String, String> environment;

  LibraryFolders(String chosen, Map<String, String> environment) {
    this.chosen = chosen;
    this.environment = environment;
  }

  /** Returns the folders that this process's properties and environment point to. */
  public static LibraryFolders ofThisProcess() {
    return new LibraryFolders(System.getProperty(PROPERTY, ""), System.getenv());
  }

  /** Returns the folders that {@link #PROPERTY} names. */
  Stream<Path> chosen() {
    return paths(chosen);
  }

  /** Returns the folders that the system's loader searches with no help, bar its cache. */
  Stream<Path> standard() {
    return WINDOWS
        ? Stream.concat(
            variable("SystemRoot").map(root -> root.resolve("System32")), variable("PATH"))
        : Stream.concat(variable("LD_LIBRARY_PATH"), SYSTEM.stream().map(Path::of));
  }

  /** Returns those, and the folders of toolkits, conda environments and pip's NVIDIA packages. */
  List<Path> all() {
    Stream<Path> prefixes =
        Stream.of(
                Stream.of("CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX")
                    .flatMap(this::variable),
                variable("PATH").filter(bin -> bin.getParent() != null).map(Path::getParent),
                variable("HOME").map(home -> home.resolve(".local")),
                matching(Path.of("/usr/local"), "cuda*"),
                Stream.of(Path.of("/opt/cuda")))
            .flatMap(Function.identity())
            .distinct();
    Stream<Path> installed =
        prefixes.flatMap(prefix -> IN_PREFIX.stream().flatMap(glob -> matching(prefix, glob)));
    return Stream.of(chosen(), standard(), installed)
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /** Returns the file of this name in the first of some folders that holds one. */
  static Optional<Path> find(String name, Stream<Path> folders) {
    return folders.map(folder -> folder.resolve(name)).filter(Files::isRegularFile).findFirst();
  }

  private Stream<Path> variable(String name) {
    return paths(environment.getOrDefault(name, ""));
  }

  private static Stream<Path> paths(String list) {
    return Stream.of(list.split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty())
        .flatMap(LibraryFolders::pathIfValid);
  }

  private static Stream<Path> pathIfValid(String entry) {
    try {
      return Stream.of(Path.of(entry).toAbsolutePath());
    } catch (InvalidPathException e) {
      return Stream.empty();
    }
  }

  private static Stream<Path> matching(Path root, String glob) {
    Stream<Path> found = Stream.of(root);
    for (String name : glob.split("/", -1)) {
      found = found.flatMap(folder -> children(folder, name));
    }
    return found;
  }

  private static Stream<Path> children(Path folder, String glob) {
    if (!glob.contains("*")) {
      return Stream.of(folder.resolve(glob)).filter(Files::isDirectory);
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
      return StreamSupport.stream(entries.spliterator(), false).sorted().toList().stream();
    } catch (IOException missingOrClosedToUs) {
      return Stream.empty();
    }
  }
}
