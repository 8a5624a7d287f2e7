package dev.ventral.internal.dataset;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.ventral.dataset.Labeling;
import dev.ventral.internal.dataset.FolderWalk.Found;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Recognises, by their shape alone, subfolders that are splits of a data set and not classes. */
final class SplitFolders {
  /** Training, validation and test. */
  private static final int USUAL_SPLITS = 3;

  /**
   * One subfolder of the root.
   *
   * @param path the deepest folder that holds all its images
   * @param children the names of the folders in that one, if they hold most of the images
   */
  private record Branch(Path path, int images, Set<String> children) {}

  private SplitFolders() {}

  /** Throws, naming the folder to give, if the subfolders look like splits. */
  static void refuse(Path root, List<Found> files) {
    Map<String, List<List<String>>> byTop =
        files.stream()
            .filter(file -> Format.isImageName(FileNames.name(file.path())))
            .map(Found::folders)
            .filter(folders -> !folders.isEmpty())
            .collect(groupingBy(folders -> folders.get(0), TreeMap::new, toList()));
    List<Branch> branches = byTop.values().stream().map(images -> branch(root, images)).toList();
    if (branches.size() < 2) {
      return;
    }
    Optional<String> remedy =
        repeatingTheirClasses(branches)
            .or(() -> aloneWithClasses(branches))
            .map(training -> "one of them, such as " + FileNames.text(training.path()))
            .or(
                () ->
                    listOfOneBranch(files, branches)
                        .map(list -> "the list " + FileNames.text(list)));
    if (remedy.isPresent()) {
      throw new IllegalArgumentException(
          "the subfolders of %s (%s) look like splits of one data set, not like classes; give %s, or add --label-level 1 if they are the classes"
              .formatted(
                  FileNames.text(root),
                  CsvReader.quote(List.copyOf(byTop.keySet())),
                  remedy.get()));
    }
  }

  /** Returns the largest branch, if at least half of them repeat each other's subfolders. */
  private static Optional<Branch> repeatingTheirClasses(List<Branch> branches) {
    Map<String, Long> uses =
        branches.stream()
            .flatMap(branch -> branch.children().stream())
            .collect(groupingBy(name -> name, counting()));
    long repeating =
        branches.stream()
            .filter(
                branch -> {
                  long shared =
                      branch.children().stream()
                          .filter(name -> uses.getOrDefault(name, 0L) > 1)
                          .count();
                  return shared >= 2 && 2 * shared >= branch.children().size();
                })
            .count();
    return 2 * repeating >= branches.size()
        ? branches.stream()
            .filter(branch -> !branch.children().isEmpty())
            .reduce((one, next) -> next.images() >= one.images() ? next : one)
        : Optional.empty();
  }

  /** Returns a large branch of classes that stands beside small ones of unsorted images. */
  private static Optional<Branch> aloneWithClasses(List<Branch> branches) {
    Branch largest = Collections.max(branches, Comparator.comparingInt(Branch::images));
    boolean alone =
        branches.size() <= USUAL_SPLITS
            && largest.children().size() >= 2
            && branches.stream()
                .filter(other -> !other.equals(largest))
                .allMatch(
                    other -> other.children().isEmpty() && 2 * other.images() <= largest.images());
    return alone ? Optional.of(largest) : Optional.empty();
  }

  /** Returns a list that sorts just one branch into classes, as Kaggle's do. */
  private static Optional<Path> listOfOneBranch(List<Found> files, List<Branch> branches) {
    return files.stream()
        .filter(file -> branches.size() <= USUAL_SPLITS && file.folders().isEmpty())
        .map(Found::path)
        .filter(file -> FileNames.extension(file).equals("csv") && Files.isRegularFile(file))
        .filter(list -> sortsOneBranch(list, branches))
        .findFirst();
  }

  private static boolean sortsOneBranch(Path list, List<Branch> branches) {
    Listing listing = new Listing(Labeling.automatic());
    try {
      listing.addList(list, null);
    } catch (IOException | IllegalArgumentException notAList) {
      return false;
    }
    List<Listing.Item> items = listing.items();
    return items.stream().map(Listing.Item::label).filter(Objects::nonNull).distinct().count() > 1
        && branches.stream()
            .map(branch -> branch.path().normalize())
            .anyMatch(
                folder ->
                    items.stream()
                        .allMatch(
                            item ->
                                item.image().file().orElseThrow().normalize().startsWith(folder)));
  }

  /** Describes a branch from the folders above each of its images. */
  private static Branch branch(Path root, List<List<String>> images) {
    List<String> common = images.get(0);
    for (List<String> folders : images) {
      while (folders.size() < common.size() || !folders.subList(0, common.size()).equals(common)) {
        common = common.subList(0, common.size() - 1);
      }
    }
    int depth = common.size();
    List<String> below =
        images.stream()
            .filter(folders -> folders.size() > depth)
            .map(folders -> folders.get(depth).toLowerCase(Locale.ROOT))
            .toList();
    return new Branch(
        root.resolve(FileNames.path(String.join("/", common))),
        images.size(),
        2 * below.size() > images.size() ? below.stream().collect(toSet()) : Set.of());
  }
}
