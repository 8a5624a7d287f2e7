package dev.ventral.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * JCuda pins each heap array that it is given until the driver returns. Before Java 25 that holds
 * off the collector, and another thread's allocation can fail with most of the heap free. The race
 * cannot be forced, so this reads the binding's bytecode instead.
 */
class HeapPinningTest {
  @Test
  void noHeapArrayIsHandedToALaunchAProductOrTheCompiler() {
    String[] arguments =
        Stream.concat(
                Stream.of("-c", "-p", "-cp", System.getProperty("java.class.path")),
                Stream.of("JcudaContext", "JcudaQueue", "JcudaQueue$HostMemory", "JcublasBlas")
                    .map(name -> "dev.ventral.internal.cuda.jcuda." + name))
            .toArray(String[]::new);
    StringWriter bytecode = new StringWriter();
    PrintWriter out = new PrintWriter(bytecode);
    assertThat(ToolProvider.findFirst("javap").orElseThrow().run(out, out, arguments)).isZero();

    assertThat(bytecode.toString().lines().filter(line -> line.contains("Method jcuda/")))
        .anyMatch(call -> call.contains("cuLaunchKernel"))
        .noneMatch(call -> call.contains("Pointer.to:([") && !call.contains("([Ljcuda/"))
        .noneMatch(call -> call.matches(".*cuModuleLoad.*\\(.*(\\[B|String).*"));
  }
}
