package dev.ventral.internal.kernels;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The PTX of one source file, and what it declares. */
public final class Ptx {
  /** The oldest CUDA that loads this PTX, as 1000 times its major version plus 10 its minor. */
  public static final int OLDEST_CUDA = 12000;

  /** The oldest major compute capability that runs this PTX. */
  public static final int OLDEST_CAPABILITY = 6;

  private static final Pattern ENTRY = Pattern.compile("\\.entry (\\w+)\\(([^{]*)");
  private static final Pattern PARAMETER = Pattern.compile("\\.param \\.(\\w+) ");
  private static final Pattern THREADS = Pattern.compile("\\.maxntid (\\d+)");
  private static final Map<String, Ptx> LOADED = new ConcurrentHashMap<>();

  private final String text;
  private final Map<String, Signature> signatures = new HashMap<>();

  /**
   * What a kernel takes.
   *
   * @param parameters the PTX type of each, such as {@code u64}, {@code u32} or {@code f32}
   * @param maxThreads the most threads in one block
   */
  public record Signature(List<String> parameters, int maxThreads) {}

  private Ptx(String text) {
    this.text = text;
    for (Matcher entry = ENTRY.matcher(text); entry.find(); ) {
      Matcher threads = THREADS.matcher(entry.group(2));
      signatures.put(
          entry.group(1),
          new Signature(
              PARAMETER.matcher(entry.group(2)).results().map(type -> type.group(1)).toList(),
              threads.find() ? Integer.parseInt(threads.group(1)) : 256));
    }
  }

  static Ptx of(String module) {
    return LOADED.computeIfAbsent(module, Ptx::read);
  }

  private static Ptx read(String module) {
    try (InputStream in = Ptx.class.getResourceAsStream(module + ".ptx")) {
      byte[] bytes = Objects.requireNonNull(in, module + ".ptx").readAllBytes();
      return new Ptx(new String(bytes, StandardCharsets.US_ASCII));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the PTX itself. */
  public String text() {
    return text;
  }

  Map<String, Signature> signatures() {
    return signatures;
  }

  /** Returns the SHA-256 of the source and the headers, which ends the first line. */
  String sourceHash() {
    String stamp = text.lines().findFirst().orElseThrow();
    return stamp.substring(stamp.lastIndexOf(' ') + 1);
  }
}
