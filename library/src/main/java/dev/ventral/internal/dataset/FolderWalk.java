package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files under a folder, but for hidden ones and clutter.
 *
 * <p>Links are followed, but no folder is entered twice, and one is reached by a link only if it
 * has no place of its own under the root. So a loop ends, and an alias never doubles a class.
 */
final class FolderWalk {
  private static final Set<String> CLUTTER =
      Set.of(
          "__macosx",
          "thumbs.db",
          "desktop.ini",
          "@eadir",
          "$recycle.bin",
          "system volume information",
          "lost+found");

  /**
   * A file, or whatever could not be looked into.
   *
   * @param folders the names of the folders that lead to it from the root
   * @param problem why it cannot be read, or null
   */
  record Found(Path path, List<String> folders, @Nullable String problem) {}

  private record Folder(Path path, List<String> names) {}

  private final Path realRoot;
  private final Set<Path> entered = new HashSet<>();
  private final Deque<Folder> links = new ArrayDeque<>();
  private final List<Found> files = new ArrayList<>();

  private FolderWalk(Path realRoot) {
    this.realRoot = realRoot;
  }

  /** Returns the files in order of path. */
  static List<Found> files(Path root) throws IOException {
    FolderWalk walk = new FolderWalk(root.toRealPath());
    walk.entered.add(walk.realRoot);
    walk.list(new Folder(root, List.of()));
    while (!walk.links.isEmpty()) {
      walk.enter(walk.links.remove());
    }
    return walk.files.stream()
        .map(file -> Map.entry(FileNames.text(file.path()), file))
        .sorted(Map.Entry.comparingByKey())
        .map(Map.Entry::getValue)
        .toList();
  }

  private void enter(Folder folder) {
    try {
      Path real = folder.path().toRealPath();
      if (!realRoot.startsWith(real) && entered.add(real)) {
        list(folder);
      }
    } catch (IOException e) {
      files.add(new Found(folder.path(), folder.names(), Failures.reason(e)));
    }
  }

  private void list(Folder folder) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder.path())) {
      stream.forEach(children::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    Collections.sort(children);
    for (Path child : children) {
      String name = FileNames.name(child);
      if (!name.startsWith(".") && !CLUTTER.contains(name.toLowerCase(Locale.ROOT))) {
        visit(child, name, folder.names());
      }
    }
  }

  private void visit(Path path, String name, List<String> above) {
    BasicFileAttributes target;
    try {
      target = Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException e) {
      String problem = Files.isSymbolicLink(path) ? "the link leads nowhere" : Failures.reason(e);
      if (Format.isImageName(name)) {
        files.add(new Found(path, above, problem));
      } else if (FileNames.extension(name).isEmpty()) { // It may be a folder on an absent disk.
        files.add(new Found(path, below(above, name), problem));
      }
      return;
    }
    if (!target.isDirectory()) {
      files.add(new Found(path, above, null));
    } else if (Files.isSymbolicLink(path)) {
      links.add(new Folder(path, below(above, name)));
    } else {
      enter(new Folder(path, below(above, name)));
    }
  }

  private static List<String> below(List<String> above, String name) {
    return Stream.concat(above.stream(), Stream.of(name)).toList();
  }
}
