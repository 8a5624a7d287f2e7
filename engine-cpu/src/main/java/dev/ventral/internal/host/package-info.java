/** Scopes, tensors and plans for the engines that keep their data in the JVM's heap. */
@NullMarked
package dev.ventral.internal.host;

import org.jspecify.annotations.NullMarked;
