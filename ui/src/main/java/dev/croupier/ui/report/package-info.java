/** Draws a job's status as one HTML page. */
@NullMarked
package dev.croupier.ui.report;

import org.jspecify.annotations.NullMarked;
