/** Fisher vectors of local descriptors (Perronnin, Sánchez and Mensink 2010). */
@NullMarked
package dev.ventral.internal.fisher;

import org.jspecify.annotations.NullMarked;
