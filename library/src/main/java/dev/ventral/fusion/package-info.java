/**
 * Fuses feature matrices of any origin. In a recipe, the layer type {@code fusion} does the same.
 */
@NullMarked
package dev.ventral.fusion;

import org.jspecify.annotations.NullMarked;
