/** The engine {@code cpu}: which arithmetic it runs on, and which kernel runs each operation. */
@NullMarked
package dev.ventral.internal.cpu;

import org.jspecify.annotations.NullMarked;
