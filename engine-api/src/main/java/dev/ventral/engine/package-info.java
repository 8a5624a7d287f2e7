/**
 * The tensor API that every engine implements.
 *
 * <p>Work is described by {@link dev.ventral.engine.Op} values, prepared once into a {@link
 * dev.ventral.engine.Plan}, and run on batches of tensors inside a {@link
 * dev.ventral.engine.Scope}. {@link dev.ventral.engine.Engines} finds the engines on the class
 * path.
 */
@NullMarked
package dev.ventral.engine;

import org.jspecify.annotations.NullMarked;
