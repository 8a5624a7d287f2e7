package dev.ventral.internal.dataset;

import dev.ventral.dataset.Labeling;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.Decoder;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Collects the images that inputs name, and those files that ought to be images but are not. */
public final class Listing {
  private static final Set<String> LIST_EXTENSIONS = Set.of("csv", "tsv", "txt");
  private static final Set<String> WORKBOOK_EXTENSIONS = Set.of("xlsx", "xls", "ods", "numbers");

  /** An image and its label. */
  public record Item(ImageSource image, @Nullable String label) {}

  private final List<Item> items = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private final List<Path> lists = new ArrayList<>();
  private final Set<String> skippedLabels = new HashSet<>();
  private final List<String> warnings = new ArrayList<>();
  private final Stacks stacks = new Stacks();
  private final Labeling labeling;

  /** Starts an empty listing. */
  public Listing(Labeling labeling) {
    this.labeling = labeling;
  }

  /** Adds a folder, a list, an image or a stack of images. */
  public void addInput(Path input) throws IOException {
    String name = FileNames.text(input);
    if (Files.isDirectory(input)) {
      ClassFolders.addImages(input, labeling, this);
      return;
    }
    if (Stacks.isStackOrMember(input)) {
      try {
        addStack(input, null);
      } catch (IOException e) {
        throw new IllegalArgumentException("cannot read " + name + ": " + Failures.reason(e), e);
      }
      return;
    }
    if (!Files.exists(input)) {
      throw new NoSuchFileException(name, null, "no such file or folder");
    }
    String extension = FileNames.extension(input);
    if (WORKBOOK_EXTENSIONS.contains(extension)) {
      throw new IllegalArgumentException(name + " is a workbook; save its sheet as \"CSV UTF-8\"");
    }
    if (Files.isRegularFile(input) && !Format.isImageName(name) && isList(input)) {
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
    try {
      new ImageList(list, root).addTo(this, labeling);
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    lists.add(list);
  }

  /** Adds what a row of a list names: an image, a stack, or one image of a stack. */
  void addListed(Path file, @Nullable String label) {
    try {
      if (Stacks.isStackOrMember(file)) {
        addStack(file, label);
      } else {
        add(file, label, true);
      }
    } catch (IOException e) {
      skip(FileNames.text(file), label, Failures.reason(e));
    }
  }

  private void addStack(Path path, @Nullable String label) throws IOException {
    for (ImageSource image : stacks.images(path)) {
      items.add(new Item(image, label == null ? null : composed(label)));
    }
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
      items.add(new Item(ImageSource.of(file), label == null ? null : composed(label)));
    } catch (IOException e) {
      if (report) {
        skip(FileNames.text(file), label, Failures.reason(e));
      }
    }
  }

  void skip(String path, @Nullable String label, String reason) {
    skipped.add(new Skipped(path, reason));
    if (label != null) {
      skippedLabels.add(composed(label));
    }
  }

  private static boolean isList(Path file) throws IOException {
    byte[] start = Format.start(file);
    return Format.of(start) == null
        && (LIST_EXTENSIONS.contains(FileNames.extension(file))
            || Format.isText(start)
            || CsvReader.isText(file));
  }

  /** macOS spells accents apart in folder names, and people type them composed. */
  private static String composed(String label) {
    return Normalizer.normalize(label, Normalizer.Form.NFC);
  }

  /** Returns the images. */
  public List<Item> items() {
    return items;
  }

  /** Returns what was left out. */
  public List<Skipped> skipped() {
    return skipped;
  }

  /** Returns the labels of what was left out. */
  public Set<String> skippedLabels() {
    return skippedLabels;
  }

  /** Returns what the user should be told, though it stops nothing. */
  public List<String> warnings() {
    return warnings;
  }

  /** Returns the inputs that were lists. */
  public List<Path> lists() {
    return lists;
  }
}
