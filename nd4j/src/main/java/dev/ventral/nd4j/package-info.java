/** ND4J arrays in and out, and features for Deeplearning4j. */
@NullMarked
package dev.ventral.nd4j;

import org.jspecify.annotations.NullMarked;
