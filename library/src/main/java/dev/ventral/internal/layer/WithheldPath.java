package dev.ventral.internal.layer;

import dev.ventral.internal.io.Digest;
import java.util.regex.Pattern;

/** Stands in a model for a path, which would tell its readers about the machine that trained it. */
public final class WithheldPath {
  private static final Pattern WITHHELD = Pattern.compile("\\(withheld [0-9a-f]{4}\\)");

  private WithheldPath() {}

  /** Returns a text that tells most paths apart, and is too short to confirm a guess at one. */
  public static String of(String path) {
    return path.isEmpty() || isOne(path)
        ? path
        : "(withheld %s)".formatted(Digest.of(path).substring(0, 4));
  }

  /** Returns whether a setting's value stands for a path that is no longer known. */
  public static boolean isOne(String value) {
    return WITHHELD.matcher(value).matches();
  }
}
