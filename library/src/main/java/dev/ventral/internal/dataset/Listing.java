package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Decoder;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the images that inputs name, and those files that ought to be images but are not. */
public final class Listing {
  private static final Set<String> LIST_EXTENSIONS = Set.of("csv", "tsv");
  private static final Set<String> WORKBOOK_EXTENSIONS = Set.of("xlsx", "xls", "ods", "numbers");

  /** An image file and its label. */
  public record Item(Path file, @Nullable String label) {}

  private final List<Item> items = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private final List<Path> lists = new ArrayList<>();

  /** Adds a folder, a list or an image. */
  public void addInput(Path input) throws IOException {
    String name = FileNames.text(input);
    if (Files.isDirectory(input)) {
      FolderWalk.addImages(input, this);
      return;
    }
    if (!Files.exists(input)) {
      throw new NoSuchFileException(name, null, "no such file or folder");
    }
    String extension = FileNames.extension(input);
    if (WORKBOOK_EXTENSIONS.contains(extension)) {
      throw new IllegalArgumentException(name + " is a workbook; save its sheet as \"CSV UTF-8\"");
    }
    boolean maybeList =
        Files.isRegularFile(input)
            && !Format.isImageName(name)
            && Format.of(Format.start(input)) == null;
    if (maybeList && (LIST_EXTENSIONS.contains(extension) || ImageList.looksLikeOne(input))) {
      addList(input, null);
    } else {
      add(input, null, true);
    }
  }

  /** Adds a list, whose paths and labels may also come from {@code root}, a folder of classes. */
  public void addList(Path list, @Nullable Path root) throws IOException {
    if (Files.isDirectory(list)) {
      throw new IllegalArgumentException(FileNames.text(list) + " is a folder; give a CSV list");
    }
    ImageList.addImages(list, root, this);
    lists.add(list);
  }

  /**
   * Adds a file by its first bytes.
   *
   * @param expected whether to report the file if it is no image at all
   */
  void add(Path file, @Nullable String label, boolean expected) {
    boolean report = expected;
    try {
      byte[] start = Format.start(Decoder.requireFile(file));
      report |= Format.of(start) != null;
      Format.requireReadable(start, FileNames.name(file));
      // macOS spells accents apart in folder names, and people type them composed.
      String composed = label == null ? null : Normalizer.normalize(label, Normalizer.Form.NFC);
      items.add(new Item(file, composed));
    } catch (IOException e) {
      if (report) {
        skip(FileNames.text(file), Failures.reason(e));
      }
    }
  }

  void skip(String path, String reason) {
    skipped.add(new Skipped(path, reason));
  }

  /** Returns the images. */
  public List<Item> items() {
    return items;
  }

  /** Returns what was left out. */
  public List<Skipped> skipped() {
    return skipped;
  }

  /** Returns the inputs that were lists. */
  public List<Path> lists() {
    return lists;
  }
}
