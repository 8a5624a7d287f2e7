package dev.ventral.internal.cli;

import dev.ventral.engine.Availability;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.EngineProvider;
import dev.ventral.engine.Engines;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.op.FilterBank;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** The reference engine with one operation gone wrong. It starts only while a test allows it. */
public final class SkewedProvider implements EngineProvider {
  static final AtomicBoolean ALLOWED = new AtomicBoolean();

  @Override
  public String name() {
    return "skewed";
  }

  @Override
  public int priority() {
    return -1;
  }

  @Override
  public Availability probe() {
    return ALLOWED.get()
        ? new Availability(List.of("a test"), "wrongly")
        : Availability.none("no test wants it");
  }

  @Override
  public Engine open(EngineOptions options) {
    return new Skewed(Engines.open("reference", options));
  }

  private record Skewed(Engine sound) implements Engine {
    @Override
    public Plan prepare(Op op) {
      return sound.prepare(op instanceof FilterBank bank ? new FilterBank(bank.scales(), 5) : op);
    }

    @Override
    public String name() {
      return "skewed";
    }

    @Override
    public Scope newScope() {
      return sound.newScope();
    }

    @Override
    public String fingerprint() {
      return name();
    }

    @Override
    public String description() {
      return "matrix products by plain loops";
    }

    @Override
    public long budgetBytes() {
      return sound.budgetBytes();
    }

    @Override
    public long liveBytes() {
      return sound.liveBytes();
    }

    @Override
    public void close() {
      sound.close();
    }
  }
}
