/**
 * What a layer type implements, ours or a user's.
 *
 * <p>List a {@link dev.ventral.layer.LayerType} in {@code META-INF/services}, and recipes can name
 * it.
 */
@NullMarked
package dev.ventral.layer;

import org.jspecify.annotations.NullMarked;
