package dev.ventral.dataset;

import dev.ventral.internal.dataset.Archive;
import dev.ventral.internal.dataset.Downloader;
import dev.ventral.job.Job;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Fetches the benchmark sets that are published with a checksum. */
public final class Benchmarks {
  private static final String CALTECH = "https://data.caltech.edu/records/";
  private static final String PETS = "https://www.robots.ox.ac.uk/~vgg/data/pets/data/";

  private static final Map<String, List<Archive>> SETS =
      new TreeMap<>(
          Map.of(
              "caltech101",
              List.of(
                  new Archive(
                      URI.create(CALTECH + "mzrjq-6wc02/files/caltech-101.zip"),
                      "3138e1922a9193bfa496528edbbc45d0",
                      "101_ObjectCategories")),
              "caltech256",
              List.of(
                  new Archive(
                      URI.create(CALTECH + "nyy15-4j048/files/256_ObjectCategories.tar"),
                      "67b4f42ca05d46448c6bb8ecd2220f6d",
                      "256_ObjectCategories")),
              "cub2011",
              List.of(
                  new Archive(
                      URI.create(CALTECH + "65de6-vp158/files/CUB_200_2011.tgz"),
                      "97eceeb196236b17998738112f37df78",
                      "CUB_200_2011")),
              "pets",
              List.of(
                  new Archive(
                      URI.create(PETS + "images.tar.gz"),
                      "5c4f3ee8e5d25df40f4fd59a7f44e54c",
                      "images"),
                  new Archive(
                      URI.create(PETS + "annotations.tar.gz"),
                      "95a8c909bbe2e81eed6a22bccdf3f68f",
                      "annotations"))));

  private Benchmarks() {}

  /** Returns the names that {@link #download} takes. */
  public static List<String> names() {
    return List.copyOf(SETS.keySet());
  }

  /**
   * Fetches a set, checks its checksum and unpacks it inside {@code folder}.
   *
   * <p>An archive that is already in the folder, under its published name, is used instead of the
   * network. A set that is already unpacked is kept. A failure leaves nothing behind.
   *
   * @param name one of {@link #names}, in any letter case and with or without hyphens
   * @return the folder that holds the set
   */
  public static Path download(String name, Path folder, Job job) throws IOException {
    List<Archive> archives = SETS.get(name.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", ""));
    if (archives == null) {
      throw new IllegalArgumentException(
          "there is no download named %s; choose from %s"
              .formatted(name, String.join(", ", names())));
    }
    Downloader.install(archives, folder, job);
    return archives.size() == 1 ? folder.resolve(archives.get(0).folder()) : folder;
  }
}
