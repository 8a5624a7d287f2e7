/** What the Spark stages do on the driver and on the executors. */
@NullMarked
package dev.ventral.internal.spark;

import org.jspecify.annotations.NullMarked;
