package dev.ventral.internal.spark;

import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;

/** The names of a stage's columns. Features or predictions with an empty name are left out. */
public record Columns(String input, String features, String prediction, String error)
    implements Serializable {
  static final String PATH = "path";

  private static final StructType PREDICTION =
      new StructType()
          .add("label", DataTypes.StringType)
          .add("score", DataTypes.DoubleType)
          .add("confidence", DataTypes.DoubleType);

  /** Checks that images can be told apart. */
  public static void checkPaths(StructType schema) {
    require(schema, PATH, StringType.class, "text that tells the images apart");
  }

  /** Returns the place of a column, whatever its case as in Spark's queries, or −1. */
  public static int indexOf(StructType schema, String name) {
    List<String> names = List.of(schema.fieldNames());
    return names.contains(name)
        ? names.indexOf(name)
        : IntStream.range(0, names.size())
            .filter(i -> names.get(i).equalsIgnoreCase(name))
            .findFirst()
            .orElse(-1);
  }

  /** Checks a schema, and returns it with the new columns. */
  public StructType appendedTo(StructType schema) {
    require(schema, input, BinaryType.class, "the bytes of image files");
    if (error.isEmpty() || (features.isEmpty() && prediction.isEmpty())) {
      throw new IllegalArgumentException(
          "errorCol needs a name, and so does outputCol or predictionCol");
    }
    StructType longer = append(schema, "outputCol", features, SQLDataTypes.VectorType());
    longer = append(longer, "predictionCol", prediction, PREDICTION);
    return append(longer, "errorCol", error, DataTypes.StringType);
  }

  private static StructType append(StructType schema, String param, String name, DataType type) {
    if (name.isEmpty()) {
      return schema;
    }
    if (indexOf(schema, name) >= 0) {
      throw new IllegalArgumentException(
          "there already is a column '%s'; give %s another name".formatted(name, param));
    }
    return schema.add(name, type);
  }

  private static void require(
      StructType schema, String name, Class<? extends DataType> type, String content) {
    int index = indexOf(schema, name);
    if (index < 0 || !type.isInstance(schema.apply(index).dataType())) {
      throw new IllegalArgumentException(
          "column '%s' must hold %s, as spark.read().format(\"binaryFile\") gives, but the columns are %s"
              .formatted(name, content, schema.toDDL()));
    }
  }
}
