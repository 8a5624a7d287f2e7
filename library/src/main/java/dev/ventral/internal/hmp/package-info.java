/** The layers of hierarchical matching pursuit (Bo, Ren and Fox 2013). */
@NullMarked
package dev.ventral.internal.hmp;

import org.jspecify.annotations.NullMarked;
