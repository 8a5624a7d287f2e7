package dev.ventral.internal.model;

import dev.ventral.engine.Array;
import dev.ventral.internal.fit.ImageSet;
import dev.ventral.internal.fit.Provenance;
import dev.ventral.internal.graph.Graph;
import dev.ventral.internal.graph.Node;
import dev.ventral.internal.io.Digest;
import dev.ventral.internal.io.HeapBudget;
import dev.ventral.internal.io.IoConsumer;
import dev.ventral.internal.io.Npy;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.DigestOutputStream;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * The {@code .ventral} format: a zip of {@code manifest.json}, {@code LAYER/name.npy}, and the
 * digests of the training images.
 *
 * <p>The manifest holds the SHA-256 of each other entry, and a checksum of its own values, so that
 * re-zipping or re-indenting is harmless and any other change is noticed.
 */
public final class ModelFile {
  private static final int FORMAT = 2;
  private static final String MANIFEST = "manifest.json";
  private static final String FEATURE_IMAGES = "features.digests";
  private static final String CLASSIFIER_IMAGES = "classifier.digests";
  private static final int MAX_MANIFEST_BYTES = 16 << 20;

  /** Fixed, so that the same model gives the same file. */
  private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

  /** Everything in a model. */
  public record Contents(
      Graph graph,
      Map<String, Map<String, Array>> learned,
      List<String> labels,
      long seed,
      Provenance provenance) {}

  /** The manifest, once its format and checksum have been accepted. */
  record Manifest(
      Map<String, Map<String, Object>> layers,
      Map<String, Integer> versions,
      Map<String, Map<String, String>> arrays,
      @Nullable Map<String, String> digests,
      List<String> labels,
      @Nullable Map<String, Integer> sizes,
      long seed,
      Map<String, String> provenance) {}

  private ModelFile() {}

  /** Writes a model, leaving the stream open. */
  public static void write(Contents model, OutputStream out) throws IOException {
    ZipOutputStream zip = new ZipOutputStream(out);
    zip.setLevel(Deflater.NO_COMPRESSION);
    Map<String, Map<String, String>> hashes = new TreeMap<>();
    for (var layer : new TreeMap<>(model.learned()).entrySet()) {
      Map<String, String> layerHashes =
          hashes.computeIfAbsent(layer.getKey(), name -> new TreeMap<>());
      for (var array : new TreeMap<>(layer.getValue()).entrySet()) {
        layerHashes.put(
            array.getKey(),
            put(
                zip,
                entryName(layer.getKey(), array.getKey()),
                entry -> Npy.write(array.getValue(), entry)));
      }
    }
    Map<String, String> digests = new TreeMap<>();
    digests.put(FEATURE_IMAGES, put(zip, FEATURE_IMAGES, model.provenance().featureImages()));
    digests.put(
        CLASSIFIER_IMAGES, put(zip, CLASSIFIER_IMAGES, model.provenance().classifierImages()));
    Map<String, Integer> versions = new TreeMap<>();
    model.graph().nodes().forEach(node -> versions.put(node.type().name(), node.type().version()));
    Map<Object, Object> manifest = new LinkedHashMap<>(Map.of("format", FORMAT));
    Map<?, ?> fields =
        JsonMapper.shared()
            .convertValue(
                new Manifest(
                    model.graph().tables(),
                    versions,
                    hashes,
                    digests,
                    model.labels(),
                    model.provenance().classSizes(),
                    model.seed(),
                    model.provenance().facts()),
                Map.class);
    manifest.putAll(fields);
    manifest.put("checksum", Digest.of(manifest));
    startEntry(zip, MANIFEST);
    zip.write(JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(manifest));
    zip.finish();
  }

  /** Reads a model, or refuses it by name. */
  public static Contents read(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new IllegalArgumentException(file + " is a folder, not a model");
    }
    try (ZipFile zip = new ZipFile(file.toFile())) {
      return read(zip);
    } catch (ZipException | EOFException | JacksonException e) {
      throw new IllegalArgumentException(
          "%s is not a whole Ventral model: it is cut short, damaged or another kind of file; copy it again, or train it again"
              .formatted(file),
          e);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "cannot open the model %s: %s".formatted(file, e.getMessage()), e);
    }
  }

  private static Contents read(ZipFile zip) throws IOException {
    Map<?, ?> fields;
    try (InputStream in = open(zip, MANIFEST)) {
      fields = JsonMapper.shared().readValue(in.readNBytes(MAX_MANIFEST_BYTES), Map.class);
    }
    if (fields == null
        || !(fields.get("format") instanceof Integer format)
        || !(fields.get("layers") instanceof Map)) {
      throw refusal(fields == null ? null : fields.get("format"));
    }
    if (format < 1 || format > FORMAT) {
      throw refusal(format);
    }
    Object checksum = fields.remove("checksum");
    if (!Digest.of(fields).equals(checksum)) {
      throw altered(MANIFEST);
    }
    Manifest manifest = JsonMapper.shared().convertValue(fields, Manifest.class);
    // A layer computes the version of its type that it was saved with, unless it names an older.
    for (Map<String, Object> table : manifest.layers().values()) {
      Integer version = manifest.versions().get(String.valueOf(table.get("type")));
      if (version != null) {
        table.putIfAbsent(Node.VERSION, version);
      }
    }
    return new Contents(
        Graph.of(manifest.layers()),
        readArrays(zip, manifest),
        List.copyOf(manifest.labels()),
        manifest.seed(),
        new Provenance(
            manifest.provenance(),
            readImages(zip, manifest, FEATURE_IMAGES),
            readImages(zip, manifest, CLASSIFIER_IMAGES),
            Objects.requireNonNullElse(manifest.sizes(), Map.of())));
  }

  private static ImageSet readImages(ZipFile zip, Manifest manifest, String name)
      throws IOException {
    if (manifest.digests() == null) {
      return ImageSet.EMPTY;
    }
    try (InputStream in = openChecked(zip, name, manifest.digests().get(name))) {
      return ImageSet.fromBytes(in.readAllBytes());
    }
  }

  private static Map<String, Map<String, Array>> readArrays(ZipFile zip, Manifest manifest)
      throws IOException {
    HeapBudget.require(zip.stream().mapToLong(ZipEntry::getSize).sum(), "it");
    Map<String, Map<String, Array>> learned = new HashMap<>();
    for (var layer : manifest.arrays().entrySet()) {
      Map<String, Array> arrays = learned.computeIfAbsent(layer.getKey(), name -> new HashMap<>());
      for (var hash : layer.getValue().entrySet()) {
        String name = entryName(layer.getKey(), hash.getKey());
        try (InputStream in = openChecked(zip, name, hash.getValue())) {
          arrays.put(hash.getKey(), Npy.read(in));
        }
      }
    }
    return learned;
  }

  private static IllegalArgumentException refusal(@Nullable Object format) {
    return format instanceof Integer newer && newer > FORMAT
        ? new IllegalArgumentException(
            "it has format %d, which is newer than this Ventral's %d; upgrade Ventral"
                .formatted(newer, FORMAT))
        : altered(MANIFEST);
  }

  private static IllegalArgumentException altered(String entry) {
    return new IllegalArgumentException(
        "its %s has been altered or damaged; copy it again, or train it again".formatted(entry));
  }

  /** An entry is hashed before it is parsed, so that a damaged header never sizes an allocation. */
  private static InputStream openChecked(ZipFile zip, String name, @Nullable String hash)
      throws IOException {
    try (DigestInputStream in = new DigestInputStream(open(zip, name), Digest.sha256())) {
      in.transferTo(OutputStream.nullOutputStream());
      if (!HexFormat.of().formatHex(in.getMessageDigest().digest()).equals(hash)) {
        throw altered(name);
      }
    }
    return open(zip, name);
  }

  private static InputStream open(ZipFile zip, String name) throws IOException {
    ZipEntry entry = zip.getEntry(name);
    if (entry == null) {
      throw new IllegalArgumentException(
          "it has no " + name + ", so it is damaged or another kind of file");
    }
    return zip.getInputStream(entry);
  }

  private static String put(ZipOutputStream zip, String name, ImageSet images) throws IOException {
    return put(zip, name, entry -> entry.write(images.toBytes()));
  }

  /** Writes an entry, and returns its hash. */
  private static String put(ZipOutputStream zip, String name, IoConsumer<OutputStream> content)
      throws IOException {
    startEntry(zip, name);
    DigestOutputStream hashing = new DigestOutputStream(zip, Digest.sha256());
    content.accept(hashing);
    return HexFormat.of().formatHex(hashing.getMessageDigest().digest());
  }

  private static void startEntry(ZipOutputStream zip, String name) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(ENTRY_TIME);
    zip.putNextEntry(entry);
  }

  private static String entryName(String layer, String array) {
    return layer + "/" + array + ".npy";
  }
}
