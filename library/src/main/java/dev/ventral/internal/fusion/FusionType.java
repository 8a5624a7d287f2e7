package dev.ventral.internal.fusion;

import dev.ventral.engine.Array;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.internal.layer.HostRows;
import dev.ventral.layer.Layer;
import dev.ventral.layer.LayerType;
import dev.ventral.layer.Learning;
import dev.ventral.layer.Parts;
import dev.ventral.layer.Rows;
import dev.ventral.layer.Setting;
import dev.ventral.layer.Settings;
import dev.ventral.layer.Training;
import dev.ventral.layer.Transform;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The layer type {@code fusion}. Each part of each input is a feature, and stays a part of its own
 * once it has passed through its template.
 */
public final class FusionType implements LayerType {
  private static final Setting<String> FORM =
      Setting.choice(
          "form",
          List.of("incremental", "grouped"),
          "fuse more than two features one by one, or as two groups");
  private static final Setting<OptionalInt> GROUP =
      Setting.integerOrNone(
          "group",
          OptionalInt.empty(),
          1,
          1000,
          "features in the first group; with none, half, rounded up");
  private static final Setting<List<Integer>> SIGNS =
      Setting.integers(
          "signs",
          List.of(1),
          -1,
          1,
          "for each feature or for all, 1 if it holds distances and -1 if similarities");

  @Override
  public String name() {
    return "fusion";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(FORM, GROUP, SIGNS);
  }

  @Override
  public boolean takesSeveralInputs() {
    return true;
  }

  @Override
  public Layer create(Settings settings) {
    List<Integer> given = settings.get(SIGNS);
    if (given.contains(0)) {
      throw new IllegalArgumentException("signs must each be 1 or -1, not " + given);
    }
    return new Layer() {
      @Override
      public Learning learning() {
        return Learning.ALL_IMAGES;
      }

      @Override
      public Map<String, Array> learn(Training training) {
        Rows rows = training.rows();
        int features = rows.partLengths().size();
        List<Integer> signs =
            given.size() == 1 ? Collections.nCopies(features, given.get(0)) : given;
        training.job().report("learning " + training.layer(), 0, 1);
        Fuser fuser =
            settings.get(FORM).equals("grouped")
                ? Fuser.grouped(
                    training.job(), rows, signs, settings.get(GROUP).orElse((features + 1) / 2))
                : Fuser.incremental(training.job(), rows, signs);
        training.job().report("learning " + training.layer(), 1, 1);
        return fuser.arrays();
      }

      @Override
      public Transform open(Map<String, Array> learned, Function<Op, Plan> planner) {
        Fuser fuser = Fuser.from(learned);
        return (scope, inputs) -> fuse(fuser, scope, inputs);
      }
    };
  }

  private static Parts fuse(Fuser fuser, Scope scope, List<Parts> inputs) {
    int features = fuser.lengths().size();
    List<float[]> rows = HostRows.read(scope, inputs, fuser.start(features));
    rows.forEach(fuser::apply);
    return Parts.numbered(
        "feature",
        IntStream.range(0, features)
            .mapToObj(
                part ->
                    HostRows.upload(
                        scope,
                        rows.stream()
                            .map(
                                row ->
                                    Arrays.copyOfRange(
                                        row, fuser.start(part), fuser.start(part + 1)))))
            .toList());
  }
}
