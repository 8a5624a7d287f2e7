/** Where and how work runs, how it reports, and how it is stopped. */
@NullMarked
package dev.ventral.job;

import org.jspecify.annotations.NullMarked;
