/** The engine that defines what is right: plain loops, with double accumulators. */
@NullMarked
package dev.ventral.internal.reference;

import org.jspecify.annotations.NullMarked;
