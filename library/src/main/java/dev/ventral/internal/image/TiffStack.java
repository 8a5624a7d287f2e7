package dev.ventral.internal.image;

import com.twelvemonkeys.imageio.metadata.tiff.TIFF;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sorts the pages of a TIFF file into planes, each a list of the pages that hold its channels. */
final class TiffStack {
  private static final Pattern SHAPE = Pattern.compile("\"shape\": *\\[([\\d, ]+)]");
  private static final Pattern AXES = Pattern.compile("\"axes\": *\"([A-Z]+)\"");

  /** A page whose sides are both below this part of the largest page's is a thumbnail. */
  private static final double THUMBNAIL = 0.9;

  private TiffStack() {}

  static List<List<TiffPage>> planes(List<TiffPage> all, int fileBytes) {
    List<TiffPage> marked = all.stream().filter(page -> !page.isAuxiliary()).toList();
    List<TiffPage> candidates = marked.isEmpty() ? all : marked;
    TiffPage largest =
        candidates.stream()
            .max(Comparator.comparingLong(page -> (long) page.width() * page.height()))
            .orElseThrow();
    List<TiffPage> pages = candidates.stream().filter(page -> !isSmaller(page, largest)).toList();

    String description = pages.get(0).text(TIFF.TAG_IMAGE_DESCRIPTION);
    if (description.startsWith("ImageJ=")) {
      List<TiffPage> images = withUntagged(pages, imageJ(description, "images"), fileBytes);
      return interleaved(images, imageJ(description, "channels"), 1);
    }
    List<List<TiffPage>> ome = OmePlanes.of(all.get(0).text(TIFF.TAG_IMAGE_DESCRIPTION), pages);
    return ome.isEmpty() ? byAxes(description, pages) : ome;
  }

  private static boolean isSmaller(TiffPage page, TiffPage largest) {
    return page.width() < THUMBNAIL * largest.width()
        && page.height() < THUMBNAIL * largest.height();
  }

  private static int imageJ(String description, String key) {
    Matcher line = Pattern.compile("(?m)^" + key + "=(\\d{1,9})$").matcher(description);
    return line.find() ? Integer.parseInt(line.group(1)) : 1;
  }

  /** ImageJ may describe only the first image, and store the others straight after it. */
  private static List<TiffPage> withUntagged(List<TiffPage> pages, int images, int fileBytes) {
    TiffPage first = pages.get(0);
    long bytes = Arrays.stream(first.lengths()).sum();
    if (pages.size() > 1 || images < 2 || !TiffSamples.canRead(first)) {
      return pages;
    }
    // A page that was split off a stack may keep the stack's description.
    if (bytes < 1 || bytes > fileBytes / images) {
      return pages;
    }
    List<TiffPage> all = new ArrayList<>();
    for (int image = 0; image < images; image++) {
      all.add(first.shiftedBy(image * bytes));
    }
    return all;
  }

  /** Python's tifffile writes an array's shape, and the names of its axes if it was given them. */
  private static List<List<TiffPage>> byAxes(String description, List<TiffPage> pages) {
    Matcher shape = SHAPE.matcher(description);
    Matcher axes = AXES.matcher(description);
    if (shape.find() && axes.find()) {
      String[] extents = shape.group(1).split(" *, *", -1);
      String names = axes.group(1);
      int channelAxis = names.indexOf('C');
      int rowAxis = names.indexOf('Y');
      boolean inPages = pages.get(0).samples() == 1 || names.contains("S");
      if (inPages
          && extents.length == names.length()
          && channelAxis >= 0
          && channelAxis < rowAxis) {
        int stride = 1;
        for (int axis = channelAxis + 1; axis < rowAxis; axis++) {
          stride *= names.charAt(axis) == 'S' ? 1 : Integer.parseInt(extents[axis]);
        }
        return interleaved(pages, Integer.parseInt(extents[channelAxis]), stride);
      }
    }
    return interleaved(pages, 1, 1);
  }

  /** Groups pages whose channel changes every {@code stride} pages, if their number allows it. */
  private static List<List<TiffPage>> interleaved(List<TiffPage> pages, int channels, int stride) {
    long cycle = (long) channels * stride;
    if (cycle < 1 || pages.size() % cycle != 0) {
      return interleaved(pages, 1, 1);
    }
    Map<Long, List<TiffPage>> planes = new TreeMap<>();
    for (int i = 0; i < pages.size(); i++) {
      long plane = i / cycle * stride + i % stride;
      planes.computeIfAbsent(plane, key -> new ArrayList<>()).add(pages.get(i));
    }
    return List.copyOf(planes.values());
  }
}
