/** The CUDA kernels, as the PTX that a driver compiles for its card. */
@NullMarked
package dev.ventral.internal.kernels;

import org.jspecify.annotations.NullMarked;
