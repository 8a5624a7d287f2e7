package dev.ventral.dataset;

import dev.ventral.image.ImageSource;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An immutable, ordered collection of images, each with a label or none. */
public final class Dataset {
  /**
   * One image.
   *
   * @param image the picture, not yet decoded
   * @param label its class, or null if it has none
   */
  public record Entry(ImageSource image, @Nullable String label) {}

  private final List<Entry> entries;
  private final List<Skipped> skipped;

  Dataset(List<Entry> entries, List<Skipped> skipped) {
    this.entries = List.copyOf(entries);
    this.skipped = List.copyOf(skipped);
  }

  /** Returns a data set of these entries, in this order. */
  public static Dataset of(List<Entry> entries) {
    return new Dataset(entries, List.of());
  }

  /** Lists images, folders and CSV lists. */
  public static Dataset read(Path... inputs) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (Path input : inputs) {
      try (Stream<Path> files = Files.walk(input, java.nio.file.FileVisitOption.FOLLOW_LINKS)) {
        for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
          Path inside = input.relativize(file);
          entries.add(
              new Entry(
                  ImageSource.of(file),
                  inside.getNameCount() > 1 ? inside.getName(0).toString() : null));
        }
      }
    }
    return of(entries);
  }

  /** Returns the entries in order. */
  public List<Entry> entries() {
    return entries;
  }

  /** Returns the number of entries. */
  public int size() {
    return entries.size();
  }

  /** Returns the entries' images in order. */
  public List<ImageSource> images() {
    return entries.stream().map(Entry::image).toList();
  }

  /** Returns the distinct labels, sorted. */
  public List<String> classes() {
    return entries.stream().map(Entry::label).filter(Objects::nonNull).distinct().sorted().toList();
  }

  /** Returns the files that were left out because they cannot be images, with the reasons. */
  public List<Skipped> skipped() {
    return skipped;
  }
}
