/** Feature fusion by parameterized metric learning (Li, Wang and Liu 2013), in float64. */
@NullMarked
package dev.ventral.internal.fusion;

import org.jspecify.annotations.NullMarked;
