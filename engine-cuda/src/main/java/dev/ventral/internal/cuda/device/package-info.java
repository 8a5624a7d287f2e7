/** One open device: its pooled memory, streams, launches and matrix products. */
@NullMarked
package dev.ventral.internal.cuda.device;

import org.jspecify.annotations.NullMarked;
