package dev.ventral.internal.cuda.op;

import dev.ventral.engine.Shape;
import java.util.List;

/** An operation made ready for one device. */
public interface Operation {
  /**
   * Queues the work on a batch, and returns the outputs.
   *
   * @param shapes for each output, the shape of each item
   */
  List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes);

  /** An operation with one output, and dense storage throughout. */
  interface Dense extends Operation {
    /** Queues the work that sets every value of the output. */
    void fill(OpContext context, List<DenseBatch> inputs, DenseBatch output);

    @Override
    default List<Batch> run(OpContext context, List<Batch> inputs, List<List<Shape>> shapes) {
      DenseBatch output = DenseBatch.allocate(context, shapes.get(0));
      fill(context, inputs.stream().map(input -> input.dense(context)).toList(), output);
      return List.of(output);
    }
  }
}
