package dev.ventral.internal.dataset;

import dev.ventral.internal.dataset.FolderWalk.Found;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the files that the cells of one list mean. A cell is a path, or an id: the end of an
 * image's path, with or without its extension.
 */
final class ListedPaths {
  private static final Path WORKING_FOLDER = Path.of("");

  private final List<Path> bases;
  private final Path searched;
  private @Nullable Map<String, List<Path>> imagesById;

  /** Prepares for a list whose paths may also start from {@code root}. */
  ListedPaths(Path list, @Nullable Path root) {
    Path folder = Objects.requireNonNullElse(list.getParent(), WORKING_FOLDER);
    // The paths in a saved copy of printed results start from the working folder.
    bases = Stream.of(folder, root, WORKING_FOLDER).filter(Objects::nonNull).toList();
    searched = Objects.requireNonNullElse(root, folder);
  }

  /** Returns whether a cell is the path of a file. */
  boolean isPath(String cell) {
    return bases.stream().anyMatch(base -> find(base, cell) != null);
  }

  /** Returns whether a cell is the path or the id of a file. */
  boolean namesFile(String cell) {
    return isPath(cell) || !withId(cell).isEmpty();
  }

  /**
   * Returns what finds the files of a cell, by the first way that finds any in the column. One way
   * serves all of it, so that a namesake elsewhere never stands in for a missing file.
   */
  Optional<Function<String, List<Path>>> finderFor(List<String> column) {
    Stream<Function<String, List<Path>>> asPaths =
        bases.stream().map(base -> cell -> Stream.ofNullable(find(base, cell)).toList());
    return Stream.<Function<String, List<Path>>>concat(asPaths, Stream.of(this::withId))
        .filter(finder -> column.stream().anyMatch(cell -> !finder.apply(cell).isEmpty()))
        .findFirst();
  }

  /**
   * Returns the file, or null if there is none. Lists move between systems, so backslashes may be
   * separators, and accents may be composed on one side and not on the other.
   */
  static @Nullable Path find(Path base, String cell) {
    String slashed = cell.replace('\\', '/');
    for (String spelling :
        List.of(
            cell, slashed, composed(slashed), Normalizer.normalize(slashed, Normalizer.Form.NFD))) {
      try {
        Path path = base.resolve(FileNames.path(spelling));
        if (Stacks.isMember(path)) {
          return path;
        }
        if (Files.exists(path) && !Files.isDirectory(path)) {
          Path plain = path.normalize(); // Past a link, ".." leads somewhere else.
          return Files.exists(plain) && Files.isSameFile(plain, path) ? plain : path;
        }
      } catch (InvalidPathException | IOException e) {
        // No file has this spelling; the next may do.
      }
    }
    return null;
  }

  private List<Path> withId(String cell) {
    if (imagesById == null) {
      imagesById = imagesById(searched);
    }
    String id = composed(cell.replace('\\', '/')).replaceFirst("^\\./", "");
    return imagesById.getOrDefault(id, List.of());
  }

  private static Map<String, List<Path>> imagesById(Path folder) {
    Map<String, List<Path>> images = new HashMap<>();
    try {
      for (Found file : FolderWalk.files(folder)) {
        String name = FileNames.name(file.path());
        if (Format.isImageName(name)) {
          List<String> folders = file.folders();
          for (int from = 0; from <= folders.size(); from++) {
            List<String> end = new ArrayList<>(folders.subList(from, folders.size()));
            end.add(name);
            String id = composed(String.join("/", end));
            for (String spelling : List.of(id, id.substring(0, id.lastIndexOf('.')))) {
              images.computeIfAbsent(spelling, key -> new ArrayList<>(1)).add(file.path());
            }
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return images;
  }

  private static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }
}
