package dev.ventral.engine.conformance;

import dev.ventral.engine.Op;
import dev.ventral.engine.op.MatMul;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.platform.commons.support.ReflectionSupport;

/** The operations of the API, found on the class path so that a new one cannot be overlooked. */
public final class OperationTypes {
  private OperationTypes() {}

  /** Returns the class of every operation. */
  public static List<Class<?>> all() {
    return ReflectionSupport.findAllClassesInPackage(
        MatMul.class.getPackageName(),
        type -> Op.class.isAssignableFrom(type) && !type.isInterface(),
        name -> true);
  }

  /** Returns one of the suite's operations for each class that has any case. */
  public static List<Op> examples() {
    return List.copyOf(
        Catalogue.CHECKS.stream()
            .flatMap(check -> check.ops().stream())
            .collect(Collectors.toMap(Op::getClass, op -> op, (first, later) -> first))
            .values());
  }
}
