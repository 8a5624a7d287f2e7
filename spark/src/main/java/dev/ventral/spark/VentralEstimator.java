package dev.ventral.spark;

import dev.ventral.internal.spark.Columns;
import dev.ventral.internal.spark.ImageSample;
import dev.ventral.internal.spark.SharedModel;
import dev.ventral.internal.spark.SparkCluster;
import dev.ventral.model.Recipe;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.param.ParamValidators;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWritable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;

/**
 * Learns a recipe's features from a random sample of a DataFrame's images. It needs no labels.
 *
 * <p>The DataFrame has a column of encoded images and a column {@code path} that tells them apart.
 * Layers that can, such as dictionaries, learn on the executors, whose statistics are summed in
 * each iteration. Any other layer learns on the driver from the same sample. The recipe's
 * classifier is not trained: follow this stage with one of Spark's.
 */
public final class VentralEstimator extends Estimator<VentralModel>
    implements VentralParams<VentralEstimator>, DefaultParamsWritable {
  private static final long serialVersionUID = 1;

  private final String uid;

  /** Starts with the default preset, seed 0 and a sample of 600 images. */
  public VentralEstimator() {
    this(Stages.newUid());
  }

  /** Starts with the defaults, under the identifier by which a pipeline knows this stage. */
  public VentralEstimator(String uid) {
    this.uid = uid;
    Stages.setDefaults(this);
    setDefault(recipe(), Recipe.presetToml(Recipe.presets().get(0)));
    setDefault(seed(), 0L);
    setDefault(sampleSize(), 600);
  }

  /** Returns a reader of saved estimators. */
  public static MLReader<VentralEstimator> read() {
    return new DefaultParamsReader<>();
  }

  /** Reads an estimator that {@code save} wrote. */
  public static VentralEstimator load(String path) {
    return read().load(path);
  }

  /** Returns the parameter that holds the recipe, as TOML. */
  public Param<String> recipe() {
    return new Param<>(this, "recipe", "the layers, as TOML");
  }

  /** Returns the parameter that holds the seed. */
  public LongParam seed() {
    return new LongParam(this, "seed", "seed of every random choice");
  }

  /** Returns the parameter that holds the size of the sample. */
  public IntParam sampleSize() {
    return new IntParam(
        this,
        "sampleSize",
        "most images to learn from, 1 to 1,000,000",
        ParamValidators.inRange(1, 1_000_000));
  }

  /** Chooses the layers and their settings. */
  public VentralEstimator setRecipe(Recipe recipe) {
    set(recipe(), recipe.toToml());
    return this;
  }

  /** Sets the seed from which every random choice derives. */
  public VentralEstimator setSeed(long seed) {
    set(seed(), seed);
    return this;
  }

  /** Learns from at most this many images, from 1 to 1,000,000. Unreadable ones are left out. */
  public VentralEstimator setSampleSize(int images) {
    set(sampleSize(), images);
    return this;
  }

  @Override
  public VentralModel fit(Dataset<?> images) {
    transformSchema(images.schema());
    Recipe recipe = Recipe.parse(getOrDefault(recipe()));
    long seed = (Long) getOrDefault(seed());
    ImageSample sample =
        ImageSample.draw(
            images, getOrDefault(inputCol()), (Integer) getOrDefault(sampleSize()), seed);
    SharedModel learned = SparkCluster.learn(recipe, seed, getOrDefault(engine()), sample);
    return copyValues(new VentralModel(uid, learned), ParamMap.empty()).setParent(this);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    Columns.checkPaths(schema);
    return Stages.columns(this, "").appendedTo(schema);
  }

  @Override
  public VentralEstimator copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public String uid() {
    return uid;
  }
}
