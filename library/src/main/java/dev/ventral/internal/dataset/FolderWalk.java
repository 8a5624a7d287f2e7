package dev.ventral.internal.dataset;

import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the images under a folder whose first level of subfolders are the classes.
 *
 * <p>Links are followed, but no folder is entered twice, and one is reached by a link only if it
 * has no place of its own under the root. So a loop ends, and an alias never doubles a class.
 */
final class FolderWalk {
  private static final Set<String> CLUTTER =
      Set.of(
          "__macosx",
          "thumbs.db",
          "desktop.ini",
          "@eadir",
          "$recycle.bin",
          "system volume information",
          "lost+found");

  private record Found(Path path, @Nullable String label) {}

  private final Listing listing;
  private final Path realRoot;
  private final Set<Path> entered = new HashSet<>();
  private final Deque<Found> links = new ArrayDeque<>();
  private final List<Map.Entry<String, Found>> files = new ArrayList<>();

  private FolderWalk(Listing listing, Path realRoot) {
    this.listing = listing;
    this.realRoot = realRoot;
  }

  /** Adds the images in order of path. */
  static void addImages(Path root, Listing listing) throws IOException {
    FolderWalk walk = new FolderWalk(listing, root.toRealPath());
    walk.entered.add(walk.realRoot);
    walk.list(new Found(root, null));
    while (!walk.links.isEmpty()) {
      walk.enter(walk.links.remove());
    }
    walk.files.sort(Map.Entry.comparingByKey());
    for (Map.Entry<String, Found> file : walk.files) {
      Path path = file.getValue().path();
      listing.add(path, file.getValue().label(), Format.isImageName(FileNames.name(path)));
    }
  }

  private void enter(Found folder) {
    try {
      Path real = folder.path().toRealPath();
      if (!realRoot.startsWith(real) && entered.add(real)) {
        list(folder);
      }
    } catch (IOException e) {
      listing.skip(FileNames.text(folder.path()), Failures.reason(e));
    }
  }

  private void list(Found folder) throws IOException {
    List<Path> children = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder.path())) {
      stream.forEach(children::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    Collections.sort(children);
    for (Path child : children) {
      String name = FileNames.name(child);
      if (!name.startsWith(".") && !CLUTTER.contains(name.toLowerCase(Locale.ROOT))) {
        visit(child, name, folder.label());
      }
    }
  }

  private void visit(Path path, String name, @Nullable String label) {
    BasicFileAttributes target;
    try {
      target = Files.readAttributes(path, BasicFileAttributes.class);
    } catch (IOException e) {
      if (Format.isImageName(name) || FileNames.extension(name).isEmpty()) {
        listing.skip(
            FileNames.text(path),
            Files.isSymbolicLink(path) ? "the link leads nowhere" : Failures.reason(e));
      }
      return;
    }
    if (!target.isDirectory()) {
      files.add(Map.entry(FileNames.text(path), new Found(path, label)));
    } else if (Files.isSymbolicLink(path)) {
      links.add(new Found(path, label == null ? name : label));
    } else {
      enter(new Found(path, label == null ? name : label));
    }
  }
}
