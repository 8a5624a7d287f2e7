/** The published experiments that {@code reproduce} runs. */
@NullMarked
package dev.ventral.internal.experiment;

import org.jspecify.annotations.NullMarked;
