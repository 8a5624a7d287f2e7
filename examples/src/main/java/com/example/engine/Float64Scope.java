package com.example.engine;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import dev.ventral.engine.op.MatMul;
import java.util.ArrayList;
import java.util.List;

/** Runs {@link MatMul} itself, and hands everything else on. */
record Float64Scope(Engine engine, Scope rest) implements Scope {
  @Override
  public Tensor upload(List<? extends HostArray> items) {
    return rest.upload(items);
  }

  @Override
  public List<Tensor> run(Plan plan, Tensor... inputs) {
    if (!(plan.op() instanceof MatMul op)) {
      return rest.run(plan, inputs);
    }
    List<Array> products = new ArrayList<>();
    for (List<Shape> shapes : plan.outputShapes(inputs)) {
      int item = products.size();
      products.add(multiply(op, inputs[0].read(item), inputs[1].read(item), shapes.get(0)));
    }
    return List.of(upload(products));
  }

  @Override
  public void close() {
    rest.close();
  }

  private static Array multiply(MatMul op, Array left, Array right, Shape shape) {
    int depth = op.transposeLeft() ? left.shape().rows() : left.shape().columns();
    Array product = Array.zeros(shape);
    for (int row = 0; row < shape.rows(); row++) {
      for (int column = 0; column < shape.columns(); column++) {
        double sum = 0;
        for (int k = 0; k < depth; k++) {
          double x = op.transposeLeft() ? left.get(k, row) : left.get(row, k);
          sum += x * (op.transposeRight() ? right.get(column, k) : right.get(k, column));
        }
        product.data()[row * shape.columns() + column] = (float) sum;
      }
    }
    return product;
  }
}
