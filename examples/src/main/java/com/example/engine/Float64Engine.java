package com.example.engine;

import dev.ventral.engine.Engine;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;

/**
 * An engine with a matrix product of its own. Memory and all other operations are another engine's,
 * which is how a new engine can be useful from its first operation on.
 */
final class Float64Engine implements Engine {
  private final Engine rest;

  Float64Engine(Engine rest) {
    this.rest = rest;
  }

  @Override
  public String name() {
    return Float64Provider.NAME;
  }

  @Override
  public boolean supports(Op op) {
    return rest.supports(op);
  }

  @Override
  public Plan prepare(Op op) {
    return rest.prepare(op);
  }

  @Override
  public Scope newScope() {
    return new Float64Scope(this, rest.newScope());
  }

  /** Differs from the other engine's, as the bits do, so that caches keep them apart. */
  @Override
  public String fingerprint() {
    return "float64 1 over " + rest.fingerprint();
  }

  @Override
  public long budgetBytes() {
    return rest.budgetBytes();
  }

  @Override
  public long liveBytes() {
    return rest.liveBytes();
  }

  @Override
  public void close() {
    rest.close();
  }
}
