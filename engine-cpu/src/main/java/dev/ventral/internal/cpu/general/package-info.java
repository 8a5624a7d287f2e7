/** The general operations: products, element-wise functions, reductions and joins. */
@NullMarked
package dev.ventral.internal.cpu.general;

import org.jspecify.annotations.NullMarked;
