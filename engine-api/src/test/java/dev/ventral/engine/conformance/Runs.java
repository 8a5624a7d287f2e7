package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.EngineOptions;
import dev.ventral.engine.Engines;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import dev.ventral.engine.Scope;
import dev.ventral.engine.Shape;
import dev.ventral.engine.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs operations from host arrays to host arrays. */
final class Runs {
  private Runs() {}

  /** Returns the engine that defines what is right. It holds nothing that needs closing. */
  static Engine reference() {
    return Engines.open("reference", EngineOptions.defaults());
  }

  /** Runs one item and returns its outputs. */
  static List<Array> item(Engine engine, Op op, HostArray... inputs) {
    try (Plan plan = engine.prepare(op)) {
      return batch(engine, plan, inputs.length, List.of(List.of(inputs))).get(0);
    }
  }

  /** Takes each item's inputs and returns each item's outputs, having checked their shapes. */
  static List<List<Array>> batch(Engine engine, Plan plan, int arity, List<List<HostArray>> items) {
    try (Scope scope = engine.newScope()) {
      Tensor[] inputs = new Tensor[arity];
      Arrays.setAll(inputs, i -> scope.upload(items.stream().map(item -> item.get(i)).toList()));
      List<Tensor> outputs = scope.run(plan, inputs);
      assertThat(outputs).hasSize(plan.op().outputCount());
      assertThat(outputs).allSatisfy(output -> assertThat(output.items()).isEqualTo(items.size()));

      List<List<Shape>> shapes = plan.outputShapes(inputs);
      List<List<Array>> results = new ArrayList<>();
      for (int item = 0; item < items.size(); item++) {
        List<Array> arrays = new ArrayList<>();
        for (int output = 0; output < outputs.size(); output++) {
          Tensor tensor = outputs.get(output);
          Array array = tensor.read(item);
          assertThat(List.of(array.shape(), tensor.shapes().get(item)))
              .as("shape of output %d of item %d", output, item)
              .containsOnly(shapes.get(item).get(output));
          Agreement.assertSameValues(tensor.readSparse(item).dense(), array);
          arrays.add(array);
        }
        results.add(arrays);
      }
      return results;
    }
  }
}
