package dev.ventral.internal.host;

import dev.ventral.engine.Op;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Which kernel runs each type of operation. */
public final class KernelTable {
  private final Map<Class<?>, Function<Op, HostKernel>> factories = new HashMap<>();

  /** Registers how operations of one type are prepared. */
  public <O extends Op> KernelTable put(Class<O> type, Function<O, HostKernel> factory) {
    factories.put(type, op -> factory.apply(type.cast(op)));
    return this;
  }

  /** Returns whether a factory is registered for the operation's type. */
  public boolean contains(Op op) {
    return factories.containsKey(op.getClass());
  }

  /** Prepares an operation with the factory registered for its type. */
  public HostKernel kernelFor(Op op) {
    Function<Op, HostKernel> factory = factories.get(op.getClass());
    if (factory == null) {
      throw new UnsupportedOperationException("this engine has no kernel for " + op);
    }
    return factory.apply(op);
  }
}
