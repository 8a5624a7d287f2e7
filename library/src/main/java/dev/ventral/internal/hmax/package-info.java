/**
 * The generalised HMAX model (Li, Wang and Liu 2013): local descriptors, and the best match of each
 * prototype among them.
 */
@NullMarked
package dev.ventral.internal.hmax;

import org.jspecify.annotations.NullMarked;
