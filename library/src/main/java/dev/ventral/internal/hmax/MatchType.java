package dev.ventral.internal.hmax;

import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * The layer type {@code match}: each prototype's least distance to a local descriptor. C2 and SIFT2
 * are two settings of it. Its inputs are the descriptor's maps and, for a region detector, the
 * image.
 */
public final class MatchType implements LayerType {
  static final Setting<List<Integer>> WINDOWS =
      Setting.integers(
          "windows", List.of(4, 8, 12, 16), 1, 64, "sides of the prototypes, in cells");
  static final Setting<Integer> COUNT =
      Setting.integer(
          "count", 500, 1, 100_000, "prototypes of each side, and of each part if source is none");
  static final Setting<OptionalInt> SOURCE =
      Setting.integerOrNone(
          "source",
          OptionalInt.of(1),
          0,
          255,
          "the part that prototypes are cut from, to be sought in all parts; with none, each part has its own");
  static final Setting<String> DISTANCE =
      Setting.choice(
          "distance",
          List.of("euclidean", "inner-product"),
          "inner-product is 1 minus the product, for unit descriptors");
  static final Setting<String> POSITIONS =
      Setting.choice(
          "positions",
          List.of("grid", "hessian-affine"),
          "where to seek: every cell, or the centres of detected regions");
  static final Setting<List<Integer>> STRIDES =
      Setting.integers(
          "strides",
          IntStream.range(4, 20).boxed().toList(),
          1,
          1024,
          "for each part, pixels between cells; places regions on the maps");
  static final Setting<List<Integer>> OFFSETS =
      Setting.integers(
          "offsets",
          IntStream.range(4, 20).boxed().toList(),
          0,
          1024,
          "for each part, pixels before the first cell; places regions on the maps");
  static final Setting<String> PROTOTYPES =
      Setting.path(
          "prototypes",
          "a folder of images to cut prototypes from, or a MATLAB patch set; by default the training images");
  static final Setting<Integer> CHANNELS =
      Setting.integer("channels", 4, 1, 1024, "orientations in each patch of a MATLAB patch set");

  @Override
  public String name() {
    return "match";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(
        WINDOWS, COUNT, SOURCE, DISTANCE, POSITIONS, STRIDES, OFFSETS, PROTOTYPES, CHANNELS);
  }

  @Override
  public boolean takesSeveralInputs() {
    return true;
  }

  @Override
  public Layer create(Settings settings) {
    return new MatchLayer(settings);
  }
}
