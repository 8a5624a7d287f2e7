package dev.ventral.internal.dataset;

import dev.ventral.dataset.Dataset;
import dev.ventral.dataset.Dataset.Entry;
import dev.ventral.dataset.Labeling;
import dev.ventral.image.ImageSource;
import dev.ventral.internal.image.Format;
import dev.ventral.internal.io.CsvReader;
import dev.ventral.internal.io.Failures;
import dev.ventral.internal.io.FileNames;
import dev.ventral.job.Skipped;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.types.Sources;
import us.hebi.matlab.mat.types.Struct;

/**
 * Reads benchmark sets as their authors publish them. Each takes the set's own folder, or the one
 * that it was unpacked into.
 */
public final class Layouts {
  /** A published division into training and test images. */
  public record Split(Dataset train, Dataset test) {}

  private Layouts() {}

  /** Returns the 9,144 images in 102 classes, the background among them. */
  public static Dataset caltech101(Path data) throws IOException {
    return numbered(descend(descend(data, "caltech-101"), "101_ObjectCategories"));
  }

  /** Returns the 30,607 images in 257 classes, the clutter among them. */
  public static Dataset caltech256(Path data) throws IOException {
    return numbered(descend(data, "256_ObjectCategories"));
  }

  /** Returns the split of Quattoni and Torralba (2009), whose lists lie beside {@code Images}. */
  public static Split scenes67(Path data) throws IOException {
    Path images = descend(data, "Images");
    return new Split(
        byFolder(images, find(data, "TrainImages.txt"), image -> image),
        byFolder(images, find(data, "TestImages.txt"), image -> image));
  }

  /** Returns the {@code trainval} and {@code test} images of Parkhi et al. (2012), by breed. */
  public static Split pets(Path data) throws IOException {
    Path root = descend(data, "oxford-iiit-pet");
    return new Split(
        byBreed(find(root, "annotations/trainval.txt")),
        byBreed(find(root, "annotations/test.txt")));
  }

  /** Returns the split of Caltech-UCSD Birds, in whichever edition is there: 2010 or 2011. */
  public static Split birds(Path data, boolean cropToBox) throws IOException {
    Path root = descend(data, "CUB_200_2011");
    if (Files.exists(root.resolve("train_test_split.txt"))) {
      return birds2011(root, cropToBox);
    }
    Path train = find(root, "lists/train.txt");
    Path home = FileNames.folder(train).resolveSibling("annotations-mat");
    Cropper cropper = image -> cropToBox ? box2010(image, home) : image;
    Path images = find(root, "images");
    return new Split(
        byFolder(images, train, cropper), byFolder(images, find(root, "lists/test.txt"), cropper));
  }

  private interface Cropper {
    ImageSource crop(ImageSource image) throws IOException;
  }

  /** Leaves out the strays in the official archives: files of no extension, and subfolders. */
  private static Dataset numbered(Path root) throws IOException {
    Dataset all = Dataset.read(Labeling.automatic().withLabelLevel(1), root);
    List<Entry> kept = new ArrayList<>();
    for (Entry entry : all.entries()) {
      Path file = entry.image().file().orElseThrow();
      if (root.relativize(file).getNameCount() == 2 && Format.isImageName(FileNames.name(file))) {
        kept.add(entry);
      }
    }
    // Unreadable files stay in, to be reported when they are reached.
    for (Skipped skipped : all.skipped()) {
      Path file = FileNames.path(skipped.path());
      if (root.relativize(file).getNameCount() == 2) {
        kept.add(new Entry(ImageSource.of(file), FileNames.name(FileNames.folder(file))));
      }
    }
    if (kept.isEmpty()) {
      throw new IllegalArgumentException(FileNames.text(root) + " has no folders of images");
    }
    return Dataset.of(kept);
  }

  private static Dataset byFolder(Path images, Path list, Cropper cropper) throws IOException {
    List<Entry> entries = new ArrayList<>();
    for (String line : lines(list)) {
      entries.add(inFolder(images, line, list, cropper));
    }
    return Dataset.of(entries);
  }

  private static Entry inFolder(Path images, String name, Path list, Cropper cropper)
      throws IOException {
    Path file = listed(images, name, list);
    return new Entry(cropper.crop(ImageSource.of(file)), FileNames.name(FileNames.folder(file)));
  }

  private static Dataset byBreed(Path list) throws IOException {
    Path images = list.resolveSibling("../images").normalize();
    List<Entry> entries = new ArrayList<>();
    for (String line : lines(list)) {
      String name = line.split("\\s+", 2)[0];
      ImageSource image = ImageSource.of(listed(images, name + ".jpg", list));
      entries.add(new Entry(image, name.replaceFirst("_\\d+$", "")));
    }
    return Dataset.of(entries);
  }

  private static Split birds2011(Path root, boolean cropToBox) throws IOException {
    Path list = find(root, "images.txt");
    Path splitFile = find(root, "train_test_split.txt");
    Path boxFile = root.resolve("bounding_boxes.txt");
    Map<String, String> split = byId(splitFile);
    Map<String, String> boxes = cropToBox ? byId(find(root, "bounding_boxes.txt")) : Map.of();
    List<Entry> train = new ArrayList<>();
    List<Entry> test = new ArrayList<>();
    for (Map.Entry<String, String> row : byId(list).entrySet()) {
      String id = row.getKey();
      Cropper cropper = image -> cropToBox ? box2011(image, numbers(boxes, id, 4, boxFile)) : image;
      Entry entry = inFolder(root.resolve("images"), row.getValue(), list, cropper);
      (numbers(split, id, 1, splitFile)[0] == 1 ? train : test).add(entry);
    }
    return new Split(Dataset.of(train), Dataset.of(test));
  }

  private static ImageSource box2011(ImageSource image, int[] box) {
    return new BoxedImage(image, box[0], box[1], box[0] + box[2], box[1] + box[3]);
  }

  /** These boxes are MATLAB structs, so they count from 1 and include both ends. */
  private static ImageSource box2010(ImageSource image, Path annotations) throws IOException {
    Path picture = image.file().orElseThrow();
    Path inside = picture.subpath(picture.getNameCount() - 2, picture.getNameCount());
    Path file = FileNames.withExtension(annotations.resolve(inside), "mat");
    try (var source = Sources.wrap(Files.readAllBytes(file));
        var mat = Mat5.newReader(source).readMat()) {
      Struct box = mat.getStruct("bbox");
      return new BoxedImage(
          image,
          side(box, "left") - 1,
          side(box, "top") - 1,
          side(box, "right"),
          side(box, "bottom"));
    } catch (IOException | RuntimeException e) {
      throw new IllegalArgumentException(
          "cannot read the bounding box in %s: %s; unpack the set's annotations beside its images"
              .formatted(FileNames.text(file), Failures.reason(e)),
          e);
    }
  }

  private static int side(Struct box, String name) {
    return (int) Math.round(box.getMatrix(name).getDouble(0));
  }

  private static Map<String, String> byId(Path file) throws IOException {
    Map<String, String> rows = new LinkedHashMap<>();
    for (String line : lines(file)) {
      String[] parts = line.split("\\s+", 2);
      rows.put(parts[0], parts[parts.length - 1]);
    }
    return rows;
  }

  private static int[] numbers(Map<String, String> rows, String id, int count, Path file) {
    String text = rows.getOrDefault(id, "");
    if (!text.matches("(-?\\d+(\\.\\d+)?(\\s+|$)){" + count + "}")) {
      throw new IllegalArgumentException(
          "%s does not give %d numbers for image %s; unpack the set again"
              .formatted(FileNames.text(file), count, id));
    }
    return Arrays.stream(text.split("\\s+"))
        .mapToInt(n -> Math.round(Float.parseFloat(n)))
        .toArray();
  }

  private static List<String> lines(Path file) throws IOException {
    List<String> lines =
        new String(Files.readAllBytes(file), StandardCharsets.UTF_8)
            .replace("\ufeff", "")
            .lines()
            .map(String::strip)
            .filter(line -> !line.isEmpty() && !line.startsWith("#"))
            .toList();
    if (lines.isEmpty()) {
      throw new IllegalArgumentException(FileNames.text(file) + " is empty; fetch it again");
    }
    return lines;
  }

  /** A figure from part of a set could pass for the published one, so every image must be there. */
  private static Path listed(Path images, String name, Path list) {
    Path file = ListedPaths.find(images, name);
    if (file == null) {
      throw new IllegalArgumentException(
          "%s lists %s, which is not in %s; unpack the whole set"
              .formatted(FileNames.text(list), CsvReader.quote(name), FileNames.text(images)));
    }
    return file;
  }

  private static Path descend(Path folder, String name) {
    return Files.isDirectory(folder.resolve(name)) ? folder.resolve(name) : folder;
  }

  /** Looks beside the folder too, since people name the one that holds the images. */
  private static Path find(Path folder, String name) {
    for (Path path : List.of(folder.resolve(name), folder.resolve("..").resolve(name))) {
      if (Files.exists(path)) {
        return path.normalize();
      }
    }
    throw new IllegalArgumentException(
        "%s has no %s; give the folder that the set and its lists were unpacked into"
            .formatted(FileNames.text(folder), name));
  }
}
