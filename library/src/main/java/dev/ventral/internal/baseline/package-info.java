/**
 * The features that Li, Wang and Liu (2013) compare fusion with: slf-C2, V1-like and SIFT words.
 */
@NullMarked
package dev.ventral.internal.baseline;

import org.jspecify.annotations.NullMarked;
