/** The operations that every engine runs. Each states its shapes, mathematics and edge cases. */
@NullMarked
package dev.ventral.engine.op;

import org.jspecify.annotations.NullMarked;
