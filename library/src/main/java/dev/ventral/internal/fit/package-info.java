/** Fitting a graph to images: learning order, splits, scoring and provenance. */
@NullMarked
package dev.ventral.internal.fit;

import org.jspecify.annotations.NullMarked;
