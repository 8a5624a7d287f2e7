package dev.ventral.internal.io;

import java.io.File;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Objects;

/**
 * Converts between paths and text in any script.
 *
 * <p>In an ASCII locale Java prints every other byte of a name as U+FFFD, which would merge
 * classes, and rejects such text as a path. File URIs carry the bytes in any locale.
 */
public final class FileNames {
  private FileNames() {}

  /** Returns the path as text. */
  public static String text(Path path) {
    String text = path.toString();
    if (text.indexOf('\ufffd') < 0 || File.separatorChar != '/') {
      return text;
    }
    String rooted = Path.of("/").resolve(path).toUri().getPath().replaceFirst("/$", "");
    return path.isAbsolute() ? rooted : rooted.substring(1);
  }

  /** Returns the path that this text names, or throws {@link InvalidPathException}. */
  public static Path path(String text) {
    try {
      return Path.of(text);
    } catch (InvalidPathException e) {
      if (text.indexOf('\0') >= 0 || File.separatorChar != '/') {
        throw e;
      }
      Path path = Path.of(text.startsWith("/") ? "/" : "");
      for (String name : text.split("/", -1)) {
        String escaped = URLEncoder.encode(name, StandardCharsets.UTF_8).replace("+", "%20");
        Path element = Path.of(URI.create("file:///" + escaped)).getFileName();
        path = element == null ? path : path.resolve(element);
      }
      return path;
    }
  }

  /** Returns the last element of a path as text. */
  public static String name(Path path) {
    Path name = path.getFileName();
    return name == null ? "" : text(name);
  }

  /** Returns what follows the last dot of a name, in lower case, or nothing if there is no dot. */
  public static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1).toLowerCase(Locale.ROOT);
  }

  /** Returns the extension of a path's last element. */
  public static String extension(Path path) {
    return extension(name(path));
  }

  /** Returns the path beside this one that has another extension. */
  public static Path withExtension(Path path, String extension) {
    return path.resolveSibling(path(name(path).replaceFirst("\\.[^.]*$", "") + "." + extension));
  }

  /** Returns the folder that holds a file, as an absolute path. */
  public static Path folder(Path file) {
    Path absolute = file.toAbsolutePath();
    return Objects.requireNonNullElse(absolute.getParent(), absolute);
  }
}
