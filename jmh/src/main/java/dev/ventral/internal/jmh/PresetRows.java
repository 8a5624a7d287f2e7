package dev.ventral.internal.jmh;

import dev.ventral.internal.jmh.timing.PresetBenchmark;
import dev.ventral.internal.jmh.work.Preset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The speed of every preset on one thread, on the same pictures.
 *
 * @param rates images a second, by the preset's name
 */
record PresetRows(Map<String, Double> rates) {
  /** A table's row that starts with a preset's name, and then its accuracy over trials. */
  private static final Pattern ACCURACY =
      Pattern.compile("^\\| `([\\w-]+)` \\| \\**([\\d.]+) ±", Pattern.MULTILINE);

  static PresetRows measure(Request request, Pattern wanted) {
    Map<String, Double> rates = new LinkedHashMap<>();
    for (Preset preset : Preset.onPhotos()) {
      if (wanted.matcher(preset.recipe()).find()) {
        System.err.println(preset.label());
        rates.put(preset.recipe(), imagesPerSecond(request, preset, 1));
      }
    }
    return new PresetRows(rates);
  }

  static double imagesPerSecond(Request request, Preset preset, int threads) {
    return preset.images(request.size())
        * new Jmh(request, PresetBenchmark.class, threads).of(preset).rate(3);
  }

  /** Returns the first accuracy that a page of results gives under each name. */
  static Map<String, Double> accuracies(Path results) throws IOException {
    Map<String, Double> found = new LinkedHashMap<>();
    for (Matcher row = ACCURACY.matcher(Files.readString(results)); row.find(); ) {
      found.putIfAbsent(row.group(1), Double.parseDouble(row.group(2)));
    }
    return found;
  }

  String markdown() {
    return rates.entrySet().stream()
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .map(rate -> List.of("`" + rate.getKey() + "`", RowCollector.number(rate.getValue())))
        .map(RowCollector::line)
        .collect(Collectors.joining("\n", "| Preset | Images a second |\n| --- | --- |\n", "\n"));
  }
}
