/** Helpers that several families of layers share. */
@NullMarked
package dev.ventral.internal.layer;

import org.jspecify.annotations.NullMarked;
