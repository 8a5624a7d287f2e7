/**
 * The driver interfaces, over JCuda. Only {@link dev.ventral.internal.cuda.driver.JcudaLoader}
 * loads these classes; no other package may name them or JCuda's.
 */
@NullMarked
package dev.ventral.internal.cuda.jcuda;

import org.jspecify.annotations.NullMarked;
