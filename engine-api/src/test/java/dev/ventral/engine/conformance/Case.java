package dev.ventral.engine.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Array;
import dev.ventral.engine.Engine;
import dev.ventral.engine.HostArray;
import dev.ventral.engine.Op;
import dev.ventral.engine.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An operation and a batch, whose outputs must agree with those of {@code reference}. */
final class Case {
  private static final int THREADS = 3;

  private final String name;
  private final Op op;
  private final Agreement agreement;
  private final List<List<HostArray>> items = new ArrayList<>();
  private boolean alsoSparse;
  private boolean stressed;
  private @Nullable List<List<Array>> expected;

  Case(String name, Op op, Agreement agreement) {
    this.name = op.getClass().getSimpleName() + ", " + name;
    this.op = op;
    this.agreement = agreement;
  }

  /** Adds one item with these inputs. */
  Case item(Array... inputs) {
    items.add(List.of(inputs));
    return this;
  }

  /** Adds one item for each array, for an operation of one input. */
  Case items(Array... arrays) {
    Stream.of(arrays).forEach(this::item);
    return this;
  }

  /** Also runs the batch stored sparsely. */
  Case alsoSparse() {
    alsoSparse = true;
    return this;
  }

  /** Also runs the batch sparsely, in mixed storage, emptied, beside NaN, again and in threads. */
  Case stressed() {
    stressed = true;
    return alsoSparse();
  }

  Stream<Check> checks() {
    Stream.Builder<Check> checks = Stream.builder();
    checks.add(check("", engine -> agrees(run(engine, items))));
    if (alsoSparse) {
      checks.add(check(", sparse", engine -> agrees(run(engine, storedSparsely(1)))));
    }
    if (stressed) {
      checks.add(check(", mixed storage", engine -> agrees(run(engine, storedSparsely(2)))));
      checks.add(check(", no items", engine -> assertThat(run(engine, List.of())).isEmpty()));
      checks.add(check(", beside NaN", this::isolatesNaN));
      checks.add(check(", repeated in threads", this::repeatsInThreads));
    }
    return checks.build();
  }

  private Check check(String variant, Consumer<Engine> body) {
    return new Check(name + variant, List.of(op), body);
  }

  private int arity() {
    return items.get(0).size();
  }

  /** Runs a batch, and checks that its dense inputs were left as they were. */
  private List<List<Array>> run(Engine engine, List<List<HostArray>> batch) {
    int before = items.hashCode();
    try (Plan plan = engine.prepare(op)) {
      List<List<Array>> outputs = Runs.batch(engine, plan, arity(), batch);
      assertThat(items.hashCode()).as("hash of the inputs after the run").isEqualTo(before);
      return outputs;
    }
  }

  private synchronized List<List<Array>> expected() {
    if (expected == null) {
      expected = run(Runs.reference(), items);
    }
    return expected;
  }

  private void agrees(List<List<Array>> actual) {
    for (int item = 0; item < items.size(); item++) {
      try {
        agreement.check(items.get(item), expected().get(item), actual.get(item));
      } catch (AssertionError failure) {
        throw new AssertionError(
            "item %d, %s: %s".formatted(item, items.get(item), failure.getMessage()), failure);
      }
    }
  }

  /** Stores every {@code step}-th array sparsely, staggered over items and inputs. */
  private List<List<HostArray>> storedSparsely(int step) {
    List<List<HostArray>> batch = new ArrayList<>();
    for (List<HostArray> item : items) {
      List<HostArray> inputs = new ArrayList<>();
      for (HostArray input : item) {
        boolean sparse = (batch.size() + inputs.size() + 1) % step == 0;
        inputs.add(sparse ? Inputs.unorderedSparse(input.dense()) : input);
      }
      batch.add(inputs);
    }
    return batch;
  }

  private void isolatesNaN(Engine engine) {
    List<HostArray> spoilt = new ArrayList<>(items.get(0));
    spoilt.set(0, Inputs.spoilt(spoilt.get(0).dense()));
    List<List<HostArray>> batch = new ArrayList<>(items);
    batch.add(1, spoilt);
    List<List<Array>> outputs = new ArrayList<>(run(engine, batch));
    outputs.remove(1);
    agrees(outputs);
  }

  private void repeatsInThreads(Engine engine) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try (Plan plan = engine.prepare(op)) {
      Supplier<List<List<Array>>> run = () -> Runs.batch(engine, plan, arity(), items);
      List<List<Array>> first = run.get();
      Stream.generate(() -> CompletableFuture.supplyAsync(run, threads))
          .limit(THREADS)
          .toList()
          .forEach(again -> assertThat(again.join()).as("bits of a repeat").isEqualTo(first));
    } finally {
      threads.shutdown();
    }
  }
}
