package dev.ventral.internal.cli.terminal;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** An object for {@code --json}, whose keys keep their order. */
public final class Json {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  /** Adds a plain value, a record, another object, or a list or map of them. */
  public Json put(String key, @Nullable Object value) {
    fields.put(key, value);
    return this;
  }

  @com.fasterxml.jackson.annotation.JsonValue
  public Map<String, @Nullable Object> fields() {
    return fields;
  }

  @Override
  public String toString() {
    return JsonMapper.shared().writeValueAsString(fields);
  }
}
