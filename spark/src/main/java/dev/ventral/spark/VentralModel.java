package dev.ventral.spark;

import dev.ventral.internal.spark.Columns;
import dev.ventral.internal.spark.RowMapper;
import dev.ventral.internal.spark.SharedModel;
import dev.ventral.model.Model;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.DefaultParamsWriter;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Adds each image's feature vector, or its predicted class, to its row.
 *
 * <p>Every row is kept. One whose image cannot be read gets nulls, and the reason in the error
 * column. The model is broadcast once, and the tasks of an executor share one engine for each GPU.
 */
public final class VentralModel extends org.apache.spark.ml.Model<VentralModel>
    implements VentralParams<VentralModel>, MLWritable {
  private static final long serialVersionUID = 1;
  private static final String FILE = "model.ventral";

  private final String uid;
  private final SharedModel shared;

  VentralModel(String uid, SharedModel shared) {
    this.uid = uid;
    this.shared = shared;
    Stages.setDefaults(this);
    setDefault(predictionCol(), "");
  }

  /** Makes a stage of a model that was learned or trained elsewhere. */
  public static VentralModel of(Model model) {
    return new VentralModel(Stages.newUid(), SharedModel.of(model));
  }

  /** Returns a reader of saved stages. */
  public static MLReader<VentralModel> read() {
    return new Reader();
  }

  /** Reads a stage that {@code save} wrote. */
  public static VentralModel load(String path) {
    return read().load(path);
  }

  /** Returns the model, for use without Spark. */
  public Model model() {
    return shared.model();
  }

  /** Returns the parameter that names the column of predictions; by default there is none. */
  public Param<String> predictionCol() {
    return new Param<>(this, "predictionCol", "new column of label and score; empty for none");
  }

  /**
   * Adds a column of structs with the best {@code label} and its {@code score}. Needs a classifier.
   */
  public VentralModel setPredictionCol(String column) {
    set(predictionCol(), column);
    return this;
  }

  @Override
  public Dataset<Row> transform(Dataset<?> images) {
    StructType schema = transformSchema(images.schema());
    RowMapper mapper =
        new RowMapper(
            shared.deploy(images.sparkSession(), getOrDefault(engine())),
            columns(),
            Columns.indexOf(images.schema(), getOrDefault(inputCol())));
    return images.toDF().mapPartitions(mapper, Encoders.row(schema));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    if (!getOrDefault(predictionCol()).isEmpty() && model().labels().isEmpty()) {
      throw new IllegalArgumentException(
          "the model has features but no classifier; leave predictionCol empty, or train one on labelled images first");
    }
    return columns().appendedTo(schema);
  }

  @Override
  public VentralModel copy(ParamMap extra) {
    return copyValues(new VentralModel(uid, shared), extra).setParent(parent());
  }

  /**
   * Returns a writer of a folder that holds the parameters, and the model as {@code model.ventral}.
   */
  @Override
  public MLWriter write() {
    return new Writer(this);
  }

  @Override
  public String uid() {
    return uid;
  }

  private Columns columns() {
    return Stages.columns(this, getOrDefault(predictionCol()));
  }

  private static org.apache.hadoop.fs.FileSystem fileSystem(Path file, SparkSession spark)
      throws IOException {
    return file.getFileSystem(spark.sessionState().newHadoopConf());
  }

  private static final class Writer extends MLWriter {
    private final VentralModel stage;

    Writer(VentralModel stage) {
      this.stage = stage;
    }

    @Override
    public void saveImpl(String folder) {
      DefaultParamsWriter.saveMetadata(stage, folder, sparkSession());
      Path file = new Path(folder, FILE);
      try (OutputStream out = fileSystem(file, sparkSession()).create(file)) {
        stage.shared.writeTo(out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private static final class Reader extends MLReader<VentralModel> {
    @Override
    public VentralModel load(String folder) {
      DefaultParamsReader.Metadata metadata =
          DefaultParamsReader.loadMetadata(folder, sparkSession(), VentralModel.class.getName());
      Path file = new Path(folder, FILE);
      try (InputStream in = fileSystem(file, sparkSession()).open(file)) {
        VentralModel stage = new VentralModel(metadata.uid(), SharedModel.of(Model.load(in)));
        metadata.getAndSetParams(stage, Option.empty());
        return stage;
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(file + ": " + e.getMessage(), e);
      }
    }
  }
}
