package dev.ventral.internal.cli.file;

import dev.ventral.dataset.OutputFile;
import dev.ventral.dataset.OutputFolder;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.cli.terminal.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;

/** Checks before the work that its results can be written, and writes whole files or none. */
public final class OutputFiles {
  private static final String REPORT_FILE = "index.html";
  private static final String REPORT_KIND = "report";

  private OutputFiles() {}

  /** Creates a folder, and proves that it takes files. */
  public static void checkFolder(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
      Files.delete(Files.createTempFile(folder, ".ventral-", ".probe"));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot write in %s (%s); choose another place".formatted(folder, Failure.describe(e)),
          e);
    }
  }

  /** Creates a file's folder, and proves that the file can be put there. */
  public static void checkFile(Path target) {
    if (Files.exists(target) && !Files.isRegularFile(target)) {
      throw InputFiles.notAFile(target, "a file to write");
    }
    checkFolder(Objects.requireNonNullElse(target.getParent(), Path.of(".")));
    if (!Files.notExists(target)) {
      // This fails, with the reason, for a name that the file system rejects.
      InputFiles.check(() -> Files.size(target));
    }
  }

  /** Returns where a folder's report goes, having checked that it can be written. */
  public static Path checkReport(Path folder) {
    checkFolder(folder);
    Path page = folder.resolve(REPORT_FILE);
    InputFiles.check(() -> OutputFolder.check(page, REPORT_KIND));
    return page;
  }

  /** Writes a folder's report, and returns its path. */
  public static Path writeReport(Path folder, String html) throws IOException {
    Path page = folder.resolve(REPORT_FILE);
    try (OutputFolder report = OutputFolder.open(page, REPORT_KIND)) {
      report.commit(out -> out.write(html.getBytes(StandardCharsets.UTF_8)));
    }
    return page;
  }

  /** Checks a file whose name the user did not choose: only an earlier one of ours is replaced. */
  public static void checkOurs(Path target, String beginning) {
    checkFile(target);
    if (Files.exists(target) && !InputFiles.open(() -> begins(target, beginning))) {
      throw new IllegalArgumentException(
          "%s would be replaced, and this command did not write it; choose another folder"
              .formatted(target));
    }
  }

  public static void write(Path target, String text) throws IOException {
    write(target, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Writes beside the target and renames, so that an older file is whole until the new one is. */
  public static void write(Path target, byte[] content) throws IOException {
    OutputFile.write(target, out -> out.write(content));
  }

  private static boolean begins(Path file, String beginning) throws IOException {
    byte[] expected = beginning.getBytes(StandardCharsets.UTF_8);
    try (InputStream in = Files.newInputStream(file)) {
      return Arrays.equals(in.readNBytes(expected.length), expected);
    }
  }

  /** Returns an image's path for a list, whose relative paths would start from its own folder. */
  public static String listedPath(ImageSource image) {
    return image
        .file()
        .map(file -> ImageSource.of(file.toAbsolutePath()).name() + image.placeInFile())
        .orElse(image.name());
  }
}
