/** Runs host work on a job's threads. */
@NullMarked
package dev.ventral.internal.job;

import org.jspecify.annotations.NullMarked;
