/** Dictionary learning, shared by plain matrices and the layers of HMP. */
@NullMarked
package dev.ventral.internal.sparse;

import org.jspecify.annotations.NullMarked;
