/** The kernels of HMAX: filter banks, sliding pools, nearest prototypes and dense SIFT. */
@NullMarked
package dev.ventral.internal.cpu.hmax;

import org.jspecify.annotations.NullMarked;
