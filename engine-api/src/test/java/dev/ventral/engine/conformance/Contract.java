package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.SparseArray;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Omp;
import dev.ventral.engine.op.Unary;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** What engines, scopes, plans and tensors promise, whatever the operation. */
final class Contract {
  private static final Array MATRIX = new Inputs(11).tied(5, 8);
  private static final Omp OMP = Omp.ofRows(new Inputs(12).unitRows(12, 8), 2);

  private Contract() {}

  /** Returns the checks. Each may close its engine, and some open a second. */
  static List<Check> checks(Supplier<Engine> opener) {
    Map<String, Consumer<Engine>> checks = new LinkedHashMap<>();
    checks.put("describes itself", engine -> describesItself(engine, opener));
    checks.put("reads back what was uploaded", Contract::readsBack);
    checks.put("counts and frees memory", Contract::countsMemory);
    checks.put("refuses closed tensors, scopes and plans", Contract::refusesClosed);
    checks.put("refuses what belongs to others", engine -> refusesForeign(engine, opener));
    checks.put("refuses unsuitable inputs and goes on", Contract::refusesUnsuitable);
    checks.put("refuses an unknown operation", Contract::refusesUnknown);
    checks.put("lets a scope move between threads", Contract::movesBetweenThreads);
    checks.put("frees open plans when closed", Contract::closes);
    checks.putAll(Residence.checks(opener));
    return checks.entrySet().stream()
        .map(check -> new Check(check.getKey(), List.of(), check.getValue()))
        .toList();
  }

  private static void describesItself(Engine engine, Supplier<Engine> opener) {
    assertThat(engine.name()).isNotBlank();
    assertThat(engine.budgetBytes()).isPositive();
    assertThat(engine.preferredBatch()).isPositive();
    try (Engine twin = opener.get();
        Scope scope = engine.newScope();
        Plan plan = engine.prepare(OMP)) {
      assertThat(engine.fingerprint()).isNotBlank().isEqualTo(twin.fingerprint());
      assertThat(scope.engine()).isSameAs(engine);
      assertThat(plan.op()).isEqualTo(OMP);
    }
  }

  private static void readsBack(Engine engine) {
    List<HostArray> items =
        List.of(
            MATRIX,
            Inputs.unorderedSparse(MATRIX),
            Array.zeros(Shape.of(0, 3)),
            Inputs.spoilt(MATRIX));
    try (Scope scope = engine.newScope()) {
      Tensor tensor = scope.upload(items);
      scope.apply(Unary.ABS, tensor);
      for (int item = 0; item < items.size(); item++) {
        Agreement.assertSameValues(tensor.read(item), items.get(item).dense());
        Agreement.assertSameValues(tensor.readSparse(item).dense(), items.get(item).dense());
      }
      assertThatThrownBy(() -> tensor.read(items.size()))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
  }

  private static void countsMemory(Engine engine) {
    long idle = engine.liveBytes();
    try (Plan plan = engine.prepare(OMP)) {
      long planned = engine.liveBytes();
      try (Scope scope = engine.newScope()) {
        Tensor signals = scope.upload(MATRIX);
        assertThat(engine.liveBytes()).isGreaterThanOrEqualTo(planned + MATRIX.bytes());
        Tensor codes = scope.apply(plan, signals);
        Array read = codes.read(0);
        long held = engine.liveBytes();
        signals.close();
        signals.close();
        assertThat(engine.liveBytes()).isLessThan(held);
        assertThat(codes.read(0)).isEqualTo(read);
      }
      assertThat(engine.liveBytes()).isEqualTo(planned);
    }
    assertThat(engine.liveBytes()).isEqualTo(idle);
  }

  private static void refusesClosed(Engine engine) {
    Plan plan = engine.prepare(Unary.ABS);
    Scope scope = engine.newScope();
    Tensor closed = scope.upload(MATRIX);
    Tensor open = scope.upload(MATRIX);
    closed.close();
    assertThatIllegalStateException().isThrownBy(() -> closed.read(0));
    assertThatIllegalStateException().isThrownBy(() -> closed.readSparse(0));
    assertThatIllegalStateException().isThrownBy(() -> scope.run(plan, closed));
    plan.close();
    plan.close();
    assertThatIllegalStateException().isThrownBy(() -> scope.run(plan, open));
    scope.close();
    scope.close();
    assertThatIllegalStateException().isThrownBy(() -> open.read(0));
    assertThatIllegalStateException().isThrownBy(() -> scope.upload(MATRIX));
    assertThat(engine.liveBytes()).isZero();
  }

  private static void refusesForeign(Engine engine, Supplier<Engine> opener) {
    try (Engine other = opener.get();
        Plan foreign = other.prepare(Unary.ABS);
        Scope scope = engine.newScope();
        Scope neighbour = engine.newScope()) {
      Tensor tensor = scope.upload(MATRIX);
      assertThatIllegalArgumentException().isThrownBy(() -> scope.run(foreign, tensor));
      assertThatIllegalArgumentException().isThrownBy(() -> neighbour.apply(Unary.ABS, tensor));
    }
  }

  private static void refusesUnsuitable(Engine engine) {
    try (Scope scope = engine.newScope()) {
      Tensor one = scope.upload(MATRIX);
      Tensor two = scope.upload(List.of(MATRIX, MATRIX.reshape(8, 5)));
      long held = engine.liveBytes();
      assertThatIllegalArgumentException().isThrownBy(() -> scope.apply(OMP, two));
      assertThatIllegalArgumentException().isThrownBy(() -> scope.apply(Binary.ADD, one, two));
      assertThatIllegalArgumentException().isThrownBy(() -> scope.apply(Binary.ADD, one));
      assertThatIllegalArgumentException().isThrownBy(() -> scope.apply(Unary.ABS));
      SparseArray repeated =
          SparseArray.of(Shape.of(1, 3), new int[] {0, 2}, new int[] {1, 1}, new float[] {1, 2});
      assertThatIllegalArgumentException().isThrownBy(() -> scope.upload(repeated));
      assertThat(engine.liveBytes()).isEqualTo(held);
      Agreement.assertSameValues(
          scope.apply(Binary.ADD, one, one).read(0), Inputs.scaled(MATRIX, 2));
    }
  }

  private static void refusesUnknown(Engine engine) {
    Op newer = shapes -> shapes;
    assertThatThrownBy(() -> engine.prepare(newer))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  private static void movesBetweenThreads(Engine engine) {
    Scope scope = elsewhere(engine::newScope);
    Tensor tensor = scope.upload(MATRIX);
    Tensor sum = elsewhere(() -> scope.apply(Binary.ADD, tensor, tensor));
    Agreement.assertSameValues(elsewhere(() -> sum.read(0)), Inputs.scaled(MATRIX, 2));
    scope.close();
    assertThat(engine.liveBytes()).isZero();
  }

  private static <T> T elsewhere(Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> new Thread(task).start()).join();
  }

  private static void closes(Engine engine) {
    Plan plan = engine.prepare(OMP);
    engine.close();
    assertThat(engine.liveBytes()).isZero();
    plan.close();
    assertThatIllegalStateException().isThrownBy(engine::newScope);
    assertThatIllegalStateException().isThrownBy(() -> engine.prepare(OMP));
  }
}
