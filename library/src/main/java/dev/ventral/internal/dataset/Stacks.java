package dev.ventral.internal.dataset;

import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.FileNames;
import dev.ventral.internal.io.NpyHeader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the images that {@code stack.npy} or {@code stack.npy[3]} names, opening each file once.
 */
final class Stacks {
  private static final Pattern MEMBER = Pattern.compile("(?i)(.+\\.npy)\\[(\\d{1,9})]");

  private final Map<Path, List<ImageSource>> opened = new HashMap<>();

  static boolean isMemberName(String name) {
    return MEMBER.matcher(name).matches();
  }

  /** Returns whether a path names one image of a stack that exists. */
  static boolean isMember(Path path) {
    Matcher member = MEMBER.matcher(FileNames.name(path));
    return member.matches() && Files.isRegularFile(stackOf(path, member));
  }

  /** Returns whether a path names a stack, or one of its images. */
  static boolean isStackOrMember(Path path) throws IOException {
    return isMember(path)
        || (!Format.isImageName(FileNames.name(path))
            && Files.isRegularFile(path)
            && NpyHeader.begins(Format.start(path)));
  }

  /** Returns the images that a path names. A failure's message is the reason alone. */
  List<ImageSource> images(Path path) throws IOException {
    Matcher member = MEMBER.matcher(FileNames.name(path));
    if (!member.matches()) {
      return all(path);
    }
    List<ImageSource> all = all(stackOf(path, member));
    int index = Integer.parseInt(member.group(2));
    if (index >= all.size()) {
      throw new IOException("the stack has %d images, counted from 0".formatted(all.size()));
    }
    return List.of(all.get(index));
  }

  private List<ImageSource> all(Path file) throws IOException {
    List<ImageSource> images = opened.get(file);
    if (images == null) {
      images = ImageSource.ofStack(file);
      opened.put(file, images);
    }
    return images;
  }

  private static Path stackOf(Path path, Matcher member) {
    return path.resolveSibling(FileNames.path(member.group(1)));
  }
}
