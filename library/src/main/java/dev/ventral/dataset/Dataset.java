package dev.ventral.dataset;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.dataset.Listing;
import dev.ventral.internal.dataset.Verifier;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.FileNames;
import dev.ventral.job.Job;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An immutable, ordered collection of images, each with a label or none. */
public final class Dataset {
  private static final System.Logger LOG = System.getLogger(Dataset.class.getName());

  /**
   * One image.
   *
   * @param image the picture, not yet decoded
   * @param label its class, or null if it has none
   */
  public record Entry(ImageSource image, @Nullable String label) {}

  private final List<Entry> entries;
  private final List<Skipped> skipped;
  private final List<Path> lists;

  /** The labels that files were given, those of the skipped at least. */
  private final Set<String> givenLabels;

  private Dataset(
      List<Entry> entries, List<Skipped> skipped, Set<String> givenLabels, List<Path> lists) {
    this.entries = List.copyOf(entries);
    this.skipped = List.copyOf(skipped);
    this.givenLabels = Set.copyOf(givenLabels);
    this.lists = List.copyOf(lists);
  }

  /** Returns a data set of these entries, in this order. */
  public static Dataset of(List<Entry> entries) {
    return new Dataset(entries, List.of(), Set.of(), List.of());
  }

  private static Dataset of(Listing listing) {
    List<Entry> entries =
        listing.items().stream().map(item -> new Entry(item.image(), item.label())).toList();
    Dataset dataset =
        new Dataset(entries, listing.skipped(), listing.skippedLabels(), listing.lists());
    listing.warnings().forEach(warning -> LOG.log(Level.WARNING, warning));
    dataset.warnOfLikeLabels();
    return dataset;
  }

  /**
   * Lists images, folders, CSV lists and {@code .npy} stacks, one input after another. Only the
   * first bytes of each file are read.
   *
   * <p>A folder's first level of subfolders are its classes, and its images come in order of path.
   * Hidden files and files that are not images are passed over. A list gives a path relative to the
   * list, or the id of an image under its folder, and a label in each row. Loose images have no
   * label.
   *
   * @throws IOException if an input is missing or cannot be read
   * @throws IllegalArgumentException if a list is ambiguous, a folder holds splits and not classes,
   *     or nothing like an image is found
   */
  public static Dataset read(Path... inputs) throws IOException {
    return read(Labeling.automatic(), inputs);
  }

  /** Lists inputs as {@link #read(Path...)} does, with the labels from a chosen place. */
  public static Dataset read(Labeling labeling, Path... inputs) throws IOException {
    Listing listing = new Listing(labeling);
    for (Path input : inputs) {
      listing.addInput(input);
    }
    if (listing.items().isEmpty() && listing.skipped().isEmpty()) {
      throw new IllegalArgumentException(
          "no images in %s; give images, a folder of them or a CSV list"
              .formatted(
                  Arrays.stream(inputs).map(FileNames::text).collect(Collectors.joining(", "))));
    }
    if (labeling.labelColumn().isPresent() && listing.lists().isEmpty()) {
      throw new IllegalArgumentException(
          "--label-column names a column of a list, and no list was given; give the list itself");
    }
    return of(listing);
  }

  /**
   * Reads a list that picks images out of a folder of classes, as a split file does.
   *
   * <p>Its paths may start from the list's folder or from {@code root}. An image that it gives no
   * label takes the name of the subfolder of {@code root} that it is in.
   */
  public static Dataset readList(Path list, Path root) throws IOException {
    return readList(Labeling.automatic(), list, root);
  }

  /** Reads a list as {@link #readList(Path, Path)} does, with the labels from a chosen place. */
  public static Dataset readList(Labeling labeling, Path list, Path root) throws IOException {
    Listing listing = new Listing(labeling);
    listing.addList(list, root);
    return of(listing);
  }

  /** Decodes every image, and returns this data set with those that fail among the skipped. */
  public Dataset verified(Job job) {
    List<Optional<String>> problems = Verifier.problems(images(), job);
    List<Entry> readable = new ArrayList<>();
    List<Skipped> unreadable = new ArrayList<>(skipped);
    for (int i = 0; i < entries.size(); i++) {
      Entry entry = entries.get(i);
      problems
          .get(i)
          .ifPresentOrElse(
              reason -> unreadable.add(new Skipped(entry.image().name(), reason)),
              () -> readable.add(entry));
    }
    Set<String> labels = new HashSet<>(givenLabels);
    labels.addAll(classes());
    return new Dataset(readable, unreadable, labels, lists);
  }

  /** Returns the CSV lists that this was read from. */
  public List<Path> lists() {
    return lists;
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

  /** Returns the classes that have no entry because all their files were skipped, sorted. */
  public List<String> skippedClasses() {
    Set<String> present = Set.copyOf(classes());
    return givenLabels.stream().filter(label -> !present.contains(label)).sorted().toList();
  }

  private void warnOfLikeLabels() {
    Map<String, List<String>> alike = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String label : classes()) {
      String plain =
          Normalizer.normalize(label, Normalizer.Form.NFKC).replaceAll("[\\s_]|\\.$", "");
      alike.computeIfAbsent(plain, key -> new ArrayList<>()).add(label);
    }
    for (List<String> labels : alike.values()) {
      if (labels.size() > 1) {
        boolean byCase = labels.stream().allMatch(labels.get(0)::equalsIgnoreCase);
        LOG.log(
            Level.WARNING,
            "the labels %s %s, and count as different classes"
                .formatted(CsvReader.quote(labels), byCase ? "differ only in case" : "look alike"));
      }
    }
  }
}
