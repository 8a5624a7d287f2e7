package dev.ventral.spark;

import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.Params;

/**
 * The parameters that the estimator hands on to its model.
 *
 * @param <S> the stage's own class, which the setters return
 */
public sealed interface VentralParams<S> extends Params permits VentralEstimator, VentralModel {
  /** Returns the parameter that names the column of encoded images; {@code content} by default. */
  default Param<String> inputCol() {
    return new Param<>(this, "inputCol", "binary column of encoded images");
  }

  /**
   * Returns the parameter that names the column of feature vectors; {@code features} by default.
   */
  default Param<String> outputCol() {
    return new Param<>(this, "outputCol", "new column of feature vectors; empty for none");
  }

  /** Returns the parameter that names the column of reasons; {@code error} by default. */
  default Param<String> errorCol() {
    return new Param<>(this, "errorCol", "new column that says why an image cannot be read");
  }

  /** Returns the parameter that names the executors' engine; {@code auto} by default. */
  default Param<String> engine() {
    return new Param<>(
        this, "engine", "the executors' engine; auto means cuda for a task that is given a GPU");
  }

  /** Names the binary column of encoded images. */
  default S setInputCol(String column) {
    return with(inputCol(), column);
  }

  /** Names the new column of feature vectors. With an empty name there is none. */
  default S setOutputCol(String column) {
    return with(outputCol(), column);
  }

  /** Names the new column that holds the reason for an unreadable image, and otherwise null. */
  default S setErrorCol(String column) {
    return with(errorCol(), column);
  }

  /** Chooses the executors' engine. For a task that Spark gives a GPU, {@code auto} is cuda. */
  default S setEngine(String name) {
    return with(engine(), name);
  }

  @SuppressWarnings("unchecked") // Both permitted classes give themselves as S.
  private S with(Param<String> param, String value) {
    return (S) set(param, value);
  }
}
