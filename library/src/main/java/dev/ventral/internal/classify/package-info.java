/** Classifiers: support vector machines on features and on kernels. */
@NullMarked
package dev.ventral.internal.classify;

import org.jspecify.annotations.NullMarked;
