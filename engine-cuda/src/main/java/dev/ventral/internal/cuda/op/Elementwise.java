package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import dev.ventral.engine.op.Binary;
import dev.ventral.engine.op.Scalar;
import dev.ventral.engine.op.Unary;
import dev.ventral.internal.cuda.device.Grid;
import dev.ventral.internal.kernels.CudaKernel;
import java.util.ArrayDeque;
import java.util.Deque;

/** Functions of single elements. */
final class Elementwise {
  /** An axis of a result, and each input's step along it: 0 where that input is repeated. */
  private record Axis(long extent, long xStep, long yStep) {
    boolean runsOnInto(Axis outer) {
      return outer.xStep == extent * xStep && outer.yStep == extent * yStep;
    }
  }

  private Elementwise() {}

  static Operation.Dense unary(Unary op) {
    return (work, inputs, output) ->
        work.launch(
            CudaKernel.UNARY,
            work.striding(Grid.ofThreads(output.size())),
            inputs.get(0).values(),
            output.size(),
            Codes.of(op),
            output.values());
  }

  static Operation.Dense scalar(Scalar op) {
    return (work, inputs, output) ->
        work.launch(
            CudaKernel.SCALAR,
            work.striding(Grid.ofThreads(output.size())),
            inputs.get(0).values(),
            output.size(),
            Codes.of(op.function()),
            op.y(),
            output.values());
  }

  static Operation.Dense binary(Binary op) {
    return (work, inputs, output) -> {
      DenseBatch x = inputs.get(0);
      DenseBatch y = inputs.get(1);
      StructArray items = new StructArray();
      StructArray axes = new StructArray();
      for (int item = 0; item < output.items(); item++) {
        int firstAxis = axes.records();
        for (Axis axis : axes(x.shape(item), y.shape(item), output.shape(item))) {
          axes.add(axis.extent(), axis.xStep(), axis.yStep());
        }
        items.add(
            x.address(item),
            y.address(item),
            output.address(item),
            output.shape(item).size(),
            firstAxis,
            axes.records() - 1);
      }
      work.launchEach(
          CudaKernel.BINARY,
          items,
          work.striding(Grid.ofThreads(output.most(Shape::size))),
          work.upload(axes),
          Codes.of(op));
    };
  }

  /** Lists the axes, innermost first, merging what it can: each costs the kernel a division. */
  private static Deque<Axis> axes(Shape x, Shape y, Shape result) {
    Deque<Axis> axes = new ArrayDeque<>();
    long xStep = 1;
    long yStep = 1;
    for (int index = result.rank() - 1; index >= 0; index--) {
      Axis axis =
          new Axis(
              result.extent(index),
              x.extent(index) == 1 ? 0 : xStep,
              y.extent(index) == 1 ? 0 : yStep);
      if (axis.extent() != 1) {
        if (!axes.isEmpty() && axes.getLast().runsOnInto(axis)) {
          Axis inner = axes.removeLast();
          axis = new Axis(inner.extent() * axis.extent(), inner.xStep(), inner.yStep());
        }
        axes.add(axis);
      }
      xStep *= x.extent(index);
      yStep *= y.extent(index);
    }
    if (axes.isEmpty()) {
      axes.add(new Axis(1, 0, 0));
    }
    return axes;
  }
}
