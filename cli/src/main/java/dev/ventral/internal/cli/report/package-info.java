/** HTML reports and heat maps. */
@NullMarked
package dev.ventral.internal.cli.report;

import org.jspecify.annotations.NullMarked;
