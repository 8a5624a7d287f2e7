/** Decoding and resampling. */
@NullMarked
package dev.ventral.internal.image;

import org.jspecify.annotations.NullMarked;
