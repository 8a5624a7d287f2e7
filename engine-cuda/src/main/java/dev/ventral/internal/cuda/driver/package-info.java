/** Finds and loads NVIDIA's libraries, and says what their errors mean. */
@NullMarked
package dev.ventral.internal.cuda.driver;

import org.jspecify.annotations.NullMarked;
