/** Sparse coding of plain matrices: orthogonal matching pursuit, KSVD and MI-KSVD. */
@NullMarked
package dev.ventral.sparse;

import org.jspecify.annotations.NullMarked;
