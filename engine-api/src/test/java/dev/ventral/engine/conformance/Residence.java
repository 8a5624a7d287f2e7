package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.ResidentArray;
import dev.ventral.engine.Scope;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Omp;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What scopes promise about values that are read together, kept, stacked or used as weights. */
final class Residence {
  private static final Inputs INPUTS = new Inputs(13);

  /** Sparse matrices either side of a warp's 32 rows, one with no rows and one with no entries. */
  private static final List<Array> PIECES =
      List.of(
          INPUTS.scattered(0.3, 33, 70),
          INPUTS.scattered(0.3, 0, 70),
          INPUTS.scattered(0, 3, 70),
          INPUTS.scattered(0.9, 70, 70));

  private static final Array ATOMS = INPUTS.unitRows(12, 70);
  private static final Array OTHER_ATOMS = INPUTS.unitRows(12, 70);

  private Residence() {}

  /** Returns the checks by name. Each may close its engine, and some open a second. */
  static Map<String, Consumer<Engine>> checks(Supplier<Engine> opener) {
    Map<String, Consumer<Engine>> checks = new LinkedHashMap<>();
    checks.put("reads many tensors at once", Residence::readsMany);
    checks.put("keeps arrays beyond their scope", Residence::keeps);
    checks.put("keeps computed codes", Residence::keepsCodes);
    checks.put("loads arrays that lie elsewhere", engine -> loadsForeign(engine, opener));
    checks.put("stacks items", Residence::stacks);
    checks.put("takes weights from a tensor", Residence::takesWeights);
    checks.put("frees kept arrays when closed", Residence::closes);
    return checks;
  }

  private static void readsMany(Engine engine) {
    try (Scope scope = engine.newScope()) {
      Tensor dense = scope.upload(PIECES);
      Tensor sparse = scope.upload(sparsePieces());
      Tensor none = scope.upload(List.of());
      assertThat(scope.read(List.of(dense, none, sparse, dense)))
          .containsExactly(PIECES, List.of(), PIECES, PIECES);
      sparse.close();
      assertThatIllegalStateException().isThrownBy(() -> scope.read(List.of(dense, sparse)));
    }
  }

  private static void keeps(Engine engine) {
    for (List<? extends HostArray> pieces : List.of(PIECES, sparsePieces())) {
      List<ResidentArray> kept = keep(engine, pieces);
      assertThat(kept.stream().map(array -> array.read().dense())).isEqualTo(PIECES);
      kept.get(2).close();
      kept.get(2).close();
      try (Scope scope = engine.newScope()) {
        Tensor loaded = scope.load(List.of(kept.get(3), kept.get(0), kept.get(1), kept.get(0)));
        kept.forEach(ResidentArray::close);
        assertThat(scope.read(loaded))
            .containsExactly(PIECES.get(3), PIECES.get(0), PIECES.get(1), PIECES.get(0));
      }
      assertThat(engine.liveBytes()).isZero();
    }
  }

  /** An engine may leave gaps between the rows that it computes. */
  private static void keepsCodes(Engine engine) {
    try (Scope scope = engine.newScope()) {
      Tensor codes = scope.apply(Omp.ofRows(ATOMS, 3), scope.upload(PIECES));
      List<ResidentArray> kept = scope.keep(codes);
      for (ResidentArray array : kept) {
        assertThat(array.bytes()).isEqualTo(ResidentArray.of(array.read()).bytes());
      }
      assertThat(scope.read(scope.load(kept))).isEqualTo(scope.read(codes));
      assertThat(scope.stack(codes).read(0)).isEqualTo(HostArray.stack(scope.read(codes)));
      kept.forEach(ResidentArray::close);
    }
  }

  private static void loadsForeign(Engine engine, Supplier<Engine> opener) {
    try (Engine other = opener.get();
        Scope scope = engine.newScope();
        ResidentArray own = keep(engine, List.of(PIECES.get(0).sparse())).get(0);
        ResidentArray foreign = keep(other, List.of(PIECES.get(3).sparse())).get(0)) {
      assertThat(scope.read(scope.load(List.of(foreign, own, ResidentArray.of(PIECES.get(2))))))
          .containsExactly(PIECES.get(3), PIECES.get(0), PIECES.get(2));
    }
  }

  private static void stacks(Engine engine) {
    Array expected =
        Array.ofRows(
            PIECES.stream()
                .flatMap(piece -> IntStream.range(0, piece.shape().rows()).mapToObj(piece::row))
                .toArray(float[][]::new));
    try (Scope scope = engine.newScope()) {
      assertThat(scope.read(scope.stack(scope.upload(PIECES)))).containsExactly(expected);
      assertThat(scope.read(scope.stack(scope.upload(sparsePieces())))).containsExactly(expected);

      Array vector = PIECES.get(0).reshape(33 * 70);
      assertThat(scope.stack(scope.upload(List.of(vector.sparse(), vector.sparse()))).read(0))
          .isEqualTo(Array.ofRows(vector.data(), vector.data()).reshape(2 * 33 * 70));

      Tensor unequal = scope.upload(List.of(ATOMS, ATOMS.reshape(70, 12)));
      assertThatIllegalArgumentException().isThrownBy(() -> scope.stack(unequal));
      assertThatIllegalArgumentException().isThrownBy(() -> scope.stack(scope.upload(List.of())));
    }
  }

  private static void takesWeights(Engine engine) {
    Omp stale = Omp.ofRows(OTHER_ATOMS, 3);
    try (Scope scope = engine.newScope()) {
      Tensor signals = scope.upload(PIECES);
      Tensor atoms = scope.upload(ATOMS);
      try (Plan plan = scope.prepare(stale, atoms)) {
        atoms.close();
        assertThat(scope.read(scope.apply(plan, signals)))
            .isEqualTo(scope.read(scope.apply(Omp.ofRows(ATOMS, 3), signals)));
      }
      assertThatIllegalArgumentException().isThrownBy(() -> scope.prepare(stale, signals));
    }
    assertThat(engine.liveBytes()).isZero();
  }

  private static void closes(Engine engine) {
    List<ResidentArray> kept = keep(engine, PIECES);
    engine.close();
    assertThat(engine.liveBytes()).isZero();
    kept.forEach(ResidentArray::close);
    assertThat(engine.liveBytes()).isZero();
  }

  private static List<SparseArray> sparsePieces() {
    return PIECES.stream().map(Inputs::unorderedSparse).toList();
  }

  private static List<ResidentArray> keep(Engine engine, List<? extends HostArray> items) {
    try (Scope scope = engine.newScope()) {
      return scope.keep(scope.upload(items));
    }
  }
}
