package dev.ventral.internal.sparse;

import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.Binary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Holds intermediate tensors, to free them long before their scope closes. */
public final class Workspace implements AutoCloseable {
  private final Scope scope;
  private final List<Tensor> held = new ArrayList<>();

  /** Starts empty. */
  public Workspace(Scope scope) {
    this.scope = scope;
  }

  /** Runs an operation, and frees its output when this workspace closes. */
  public Tensor apply(Op op, Tensor... inputs) {
    return hold(scope.apply(op, inputs));
  }

  /** Runs a plan, and frees its output when this workspace closes. */
  public Tensor apply(Plan plan, Tensor... inputs) {
    return hold(scope.apply(plan, inputs));
  }

  /** Uploads one array for each item, and frees them when this workspace closes. */
  public Tensor upload(List<? extends HostArray> items) {
    return hold(scope.upload(items));
  }

  /** Uploads an array, and frees it when this workspace closes. */
  public Tensor upload(HostArray array) {
    return hold(scope.upload(array));
  }

  /** Frees a tensor when this workspace closes. */
  public Tensor hold(Tensor tensor) {
    held.add(tensor);
    return tensor;
  }

  /** Returns {@code sum + term}, or the term if there is no sum yet, and frees what it used up. */
  public static Tensor accumulate(Scope scope, @Nullable Tensor sum, Tensor term) {
    if (sum == null) {
      return term;
    }
    try (sum;
        term) {
      return scope.apply(Binary.ADD, sum, term);
    }
  }

  @Override
  public void close() {
    held.forEach(Tensor::close);
  }
}
