/** The model file, and what else the public model types keep to themselves. */
@NullMarked
package dev.ventral.internal.model;

import org.jspecify.annotations.NullMarked;
