/** Draws a job's status as one HTML page. */
@org.jspecify.annotations.NullMarked
package dev.croupier.ui.report;
