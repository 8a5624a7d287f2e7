package dev.ventral.internal.jmh;

import dev.ventral.internal.io.AtomicFile;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A Markdown page with generated parts, each between a pair of comments that name it. */
record Page(Path file) {
  /** Fails unless the part is there, so that no measuring is done in vain. */
  void check(String part) throws IOException {
    replaced(part, "");
  }

  void replace(String part, String text) throws IOException {
    byte[] page = replaced(part, text).getBytes(StandardCharsets.UTF_8);
    AtomicFile.write(file, out -> out.write(page));
  }

  private String replaced(String part, String text) throws IOException {
    String page = Files.readString(file);
    String opening = "<!-- " + part + " -->";
    String closing = "<!-- /" + part + " -->";
    int start = page.indexOf(opening);
    int end = page.indexOf(closing);
    if (start < 0 || end < start) {
      throw new IllegalArgumentException(
          "%s has no place for the table; add the lines %s and %s"
              .formatted(file, opening, closing));
    }
    return page.substring(0, start) + opening + "\n" + text + page.substring(end);
  }
}
