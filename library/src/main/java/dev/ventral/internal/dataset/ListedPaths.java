package dev.ventral.internal.dataset;

import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the file that a cell of a list means. */
final class ListedPaths {
  private ListedPaths() {}

  /**
   * Returns the file, or null if there is none. Lists move between systems, so backslashes may be
   * separators, and accents may be composed on one side and not on the other.
   */
  static @Nullable Path find(Path base, String cell) {
    String slashed = cell.replace('\\', '/');
    for (String spelling :
        List.of(
            cell,
            slashed,
            Normalizer.normalize(slashed, Normalizer.Form.NFC),
            Normalizer.normalize(slashed, Normalizer.Form.NFD))) {
      try {
        Path path = base.resolve(FileNames.path(spelling));
        if (!cell.isEmpty() && Files.exists(path)) {
          Path plain = path.normalize(); // Past a link, ".." leads somewhere else.
          return Files.exists(plain) && Files.isSameFile(plain, path) ? plain : path;
        }
      } catch (InvalidPathException | IOException e) {
        // No file has this spelling; the next may do.
      }
    }
    return null;
  }
}
