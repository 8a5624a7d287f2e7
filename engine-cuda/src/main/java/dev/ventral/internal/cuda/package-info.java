/** The engine {@code cuda}: who owns which plans, scopes and tensors, and for how long. */
@NullMarked
package dev.ventral.internal.cuda;

import org.jspecify.annotations.NullMarked;
