package dev.ventral.internal.cli;

import dev.ventral.engine.Array;
import dev.ventral.internal.io.Npy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Reads a folder of maps that {@code extract} wrote. */
final class MapFiles {
  private MapFiles() {}

  /** Returns each image's arrays by key, under its path, which must hold no comma. */
  static Map<String, Map<String, Array>> read(Path folder) throws IOException {
    Map<String, Map<String, Array>> images = new LinkedHashMap<>();
    List<String> lines = Files.readAllLines(folder.resolve("index.csv"));
    for (String line : lines.subList(1, lines.size())) {
      String[] cells = line.split(",", -1);
      Map<String, Array> arrays = new LinkedHashMap<>();
      try (ZipFile zip = new ZipFile(folder.resolve(cells[2]).toFile())) {
        for (ZipEntry entry : Collections.list(zip.entries())) {
          arrays.put(entry.getName().replace(".npy", ""), Npy.read(zip.getInputStream(entry)));
        }
      }
      images.put(cells[0], arrays);
    }
    return images;
  }
}
