package dev.ventral.internal.jmh.work;

import dev.ventral.dataset.Dataset;
import dev.ventral.image.ImageSource;
import java.awt.Color;
import java.awt.GradientPaint;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.geom.AffineTransform;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;

/** JPEG files in memory, so that decoding is timed and the disk is not. */
public final class Pictures {
  private static final int DISTINCT = 32;
  private static final int SHAPES = 60;
  private static final int LONGER_SIDE = 300;

  private final List<byte[]> files;

  private Pictures(List<byte[]> files) {
    this.files = files;
  }

  /** Draws pictures or, if a folder is named, stretches an even sample of its images. */
  public static Pictures of(String folder, int width, int height) throws IOException {
    List<ImageSource> photos = photos(folder, DISTINCT);
    List<byte[]> files = new ArrayList<>();
    for (int index = 0; index < DISTINCT; index++) {
      files.add(
          photos.isEmpty()
              ? drawn(index, width, height)
              : stretched(photos.get(index), width, height));
    }
    return new Pictures(files);
  }

  /**
   * Returns pictures shaped like Caltech-101's: 300 pixels on the longer side and 150 to 300 on the
   * other, with one in four upright. Photos keep their own proportions.
   */
  public static Pictures ofMixedSizes(String folder, int count) throws IOException {
    List<ImageSource> photos = photos(folder, count);
    SplittableRandom random = new SplittableRandom(0);
    List<byte[]> files = new ArrayList<>();
    for (int index = 0; index < count; index++) {
      if (photos.isEmpty()) {
        int shorter = random.nextInt(LONGER_SIDE / 2, LONGER_SIDE + 1);
        files.add(
            index % 4 == 0
                ? drawn(index, shorter, LONGER_SIDE)
                : drawn(index, LONGER_SIDE, shorter));
      } else {
        int[] sides = photos.get(index).read(image -> new int[] {image.width(), image.height()});
        files.add(stretched(photos.get(index), sides[0], sides[1]));
      }
    }
    return new Pictures(files);
  }

  /** Returns any number of images, by going round the pictures. */
  public Stream<ImageSource> stream(int count) {
    return IntStream.range(0, count)
        .mapToObj(index -> ImageSource.of(index + ".jpg", files.get(index % files.size())));
  }

  public Dataset unlabelled(int count) {
    return Dataset.of(stream(count).map(image -> new Dataset.Entry(image, null)).toList());
  }

  /** Gives the images each class in turn. */
  public Dataset labelled(int count, int classes) {
    List<ImageSource> images = stream(count).toList();
    return Dataset.of(
        IntStream.range(0, count)
            .mapToObj(index -> new Dataset.Entry(images.get(index), "class " + index % classes))
            .toList());
  }

  /** Writes the pictures into a subfolder for each class in turn, and returns the files. */
  public List<Path> write(Path folder, int classes) throws IOException {
    List<Path> written = new ArrayList<>();
    for (int index = 0; index < files.size(); index++) {
      Path ofClass = Files.createDirectories(folder.resolve("class " + index % classes));
      written.add(Files.write(ofClass.resolve(index + ".jpg"), files.get(index)));
    }
    return written;
  }

  /** Returns an even sample of a folder's images, or none if no folder is named. */
  private static List<ImageSource> photos(String folder, int count) throws IOException {
    if (folder.isEmpty()) {
      return List.of();
    }
    List<ImageSource> all = Dataset.read(Path.of(folder)).images();
    if (all.isEmpty()) {
      throw new IllegalArgumentException(folder + " holds no images");
    }
    return IntStream.range(0, count)
        .mapToObj(index -> all.get((int) ((long) index * all.size() / count)))
        .toList();
  }

  private static byte[] drawn(int seed, int width, int height) throws IOException {
    BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
    draw(picture, new SplittableRandom(seed));
    return jpeg(picture);
  }

  private static byte[] stretched(ImageSource photo, int width, int height) throws IOException {
    BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_3BYTE_BGR);
    float[] pixels = photo.read(image -> image.pixels(height, width, 3)).data();
    int[] levels =
        IntStream.range(0, pixels.length).map(i -> Math.round(255 * pixels[i])).toArray();
    picture.getRaster().setPixels(0, 0, width, height, levels);
    return jpeg(picture);
  }

  private static byte[] jpeg(BufferedImage picture) throws IOException {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    ImageIO.write(picture, "jpeg", file);
    return file.toByteArray();
  }

  /** Shaded shapes under grain. No patch is flat, so an engine can skip none. */
  private static void draw(BufferedImage picture, SplittableRandom random) {
    int width = picture.getWidth();
    int height = picture.getHeight();
    Graphics2D pen = picture.createGraphics();
    pen.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    pen.setColor(Color.GRAY);
    pen.fillRect(0, 0, width, height);
    for (int shape = 0; shape < SHAPES; shape++) {
      int x = random.nextInt(width);
      int y = random.nextInt(height);
      int reach = 4 + width * (SHAPES - shape) / (2 * SHAPES);
      pen.setPaint(
          new GradientPaint(
              x,
              y,
              new Color(random.nextInt()),
              x + reach,
              y + reach,
              new Color(random.nextInt())));
      pen.rotate(random.nextDouble(Math.PI), x, y);
      pen.fillRoundRect(x, y, reach, 2 + random.nextInt(reach), reach / 2, reach / 2);
      pen.setTransform(new AffineTransform());
    }
    pen.dispose();
    int[] levels = picture.getRaster().getPixels(0, 0, width, height, (int[]) null);
    Arrays.setAll(levels, i -> levels[i] * 7 / 8 + random.nextInt(32));
    picture.getRaster().setPixels(0, 0, width, height, levels);
  }
}
