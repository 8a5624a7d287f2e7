package dev.ventral.dataset;

import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Where the labels of lists and folders are, for those that leave it open. Immutable. */
public final class Labeling {
  private final boolean wanted;
  private final @Nullable String column;
  private final int level;

  private Labeling(boolean wanted, @Nullable String column, int level) {
    this.wanted = wanted;
    this.column = column;
    this.level = level;
  }

  /** Finds the labels, and refuses an input that could be labelled in two ways. */
  public static Labeling automatic() {
    return new Labeling(true, null, 0);
  }

  /** Reads no labels, and so refuses nothing on their account. */
  public static Labeling none() {
    return new Labeling(false, null, 0);
  }

  /**
   * Takes a list's labels from this column, as {@code --label-column} does.
   *
   * @param column its name, or its number from 1; or one-hot columns, separated by commas
   */
  public Labeling withLabelColumn(String column) {
    return new Labeling(true, column, level);
  }

  /**
   * Takes a folder's classes from this level of subfolders, as {@code --label-level} does.
   *
   * @param level 1 for {@code CLASS/...}, 2 for {@code SPLIT/CLASS/...}, and so on
   */
  public Labeling withLabelLevel(int level) {
    if (level < 1) {
      throw new IllegalArgumentException("the label level counts from 1, so it cannot be " + level);
    }
    return new Labeling(true, column, level);
  }

  /** Returns whether labels are read at all. */
  public boolean isWanted() {
    return wanted;
  }

  /** Returns the column, if one was chosen. */
  public Optional<String> labelColumn() {
    return Optional.ofNullable(column);
  }

  /** Returns the level, if one was chosen. */
  public OptionalInt labelLevel() {
    return level == 0 ? OptionalInt.empty() : OptionalInt.of(level);
  }
}
