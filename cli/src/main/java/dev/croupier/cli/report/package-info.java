/** Draws a job's status as one HTML page. */
@NullMarked
package dev.croupier.cli.report;

import org.jspecify.annotations.NullMarked;
