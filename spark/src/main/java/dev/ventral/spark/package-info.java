/**
 * Ventral as stages of a {@code spark.ml} pipeline, over Spark's {@code binaryFile} data source.
 *
 * <p>{@link dev.ventral.spark.VentralEstimator} learns features, and {@link
 * dev.ventral.spark.VentralModel} computes them.
 */
@NullMarked
package dev.ventral.spark;

import org.jspecify.annotations.NullMarked;
