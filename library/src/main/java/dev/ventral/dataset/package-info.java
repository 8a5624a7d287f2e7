/** Collections of images with their labels, from folders, lists and benchmark downloads. */
@NullMarked
package dev.ventral.dataset;

import org.jspecify.annotations.NullMarked;
