package dev.ventral.internal.dataset;

import dev.ventral.dataset.Labeling;
import dev.ventral.internal.dataset.FolderWalk.Found;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.FileNames;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a folder whose subfolders name the classes. */
final class ClassFolders {
  private ClassFolders() {}

  /** Adds the images in order of path. */
  static void addImages(Path root, Labeling labeling, Listing listing) throws IOException {
    List<Found> files = FolderWalk.files(root);
    if (labeling.isWanted() && labeling.labelLevel().isEmpty()) {
      SplitFolders.refuse(root, files);
    }
    for (Found file : files) {
      String label = labeling.isWanted() ? folderAt(labeling.labelLevel().orElse(1), file) : null;
      if (file.problem() == null) {
        listing.add(file.path(), label, Format.isImageName(FileNames.name(file.path())));
      } else {
        listing.skip(FileNames.text(file.path()), label, file.problem());
      }
    }
  }

  private static @Nullable String folderAt(int level, Found file) {
    return level <= file.folders().size() ? file.folders().get(level - 1) : null;
  }
}
