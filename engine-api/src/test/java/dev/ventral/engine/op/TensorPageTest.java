package dev.ventral.engine.op;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ventral.engine.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TensorPageTest {
  @Test
  void theManualHasARowForEachOperationAndNoOther() throws Exception {
    String page = Files.readString(Path.of("../docs/tensors.md"));
    String section = page.split("## Operations\n", 2)[1].split("\n## ", 2)[0];
    Stream<String> rows =
        Pattern.compile("(?m)^\\| `(\\w+)` \\|")
            .matcher(section)
            .results()
            .map(row -> row.group(1));
    assertThat(rows).containsExactlyInAnyOrderElementsOf(operations());
  }

  private static List<String> operations() throws IOException, ClassNotFoundException {
    List<String> names = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of("src/main/java/dev/ventral/engine/op"))) {
      for (Path file : files.toList()) {
        String name = file.getFileName().toString().replace(".java", "");
        if (!name.equals("package-info")
            && Op.class.isAssignableFrom(Class.forName("dev.ventral.engine.op." + name))) {
          names.add(name);
        }
      }
    }
    return names;
  }
}
