package dev.ventral.internal.io;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/**
 * Names unfinished files. They are hidden, end in {@code .part}, and carry their target's hash and
 * their process, so that what a killed run left can be told from what a live one is writing.
 */
final class Partials {
  private static final Pattern NAME = Pattern.compile("\\.ventral-\\w+-(\\d{1,18})-\\w+\\.part");

  private Partials() {}

  /** Returns an unused path in the target's folder. */
  static Path beside(Path target) {
    String unique = Long.toHexString(java.util.UUID.randomUUID().getLeastSignificantBits());
    return target.resolveSibling(
        prefix(target) + ProcessHandle.current().pid() + "-" + unique + ".part");
  }

  /** Deletes what processes that no longer run left beside this target. */
  static void sweep(Path target) {
    try (DirectoryStream<Path> partials =
        Files.newDirectoryStream(FileNames.folder(target), prefix(target) + "*")) {
      for (Path partial : partials) {
        Matcher name = NAME.matcher(FileNames.name(partial));
        if (name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
          PathUtils.delete(partial);
        }
      }
    } catch (IOException e) {
      System.getLogger(Partials.class.getName())
          .log(System.Logger.Level.DEBUG, "could not tidy up beside " + target, e);
    }
  }

  private static String prefix(Path target) {
    return ".ventral-" + Integer.toHexString(FileNames.name(target).hashCode()) + "-";
  }
}
