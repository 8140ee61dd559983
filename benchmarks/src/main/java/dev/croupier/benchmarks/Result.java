package dev.croupier.benchmarks;

import java.util.List;

/**
 * What a section measured.
 *
 * @param targets its rows in the page's table of targets
 * @param timings its table, and its rows in the chart. May be empty.
 * @param notes Markdown that follows the table. May be empty.
 */
record Result(List<Target> targets, List<Timing> timings, String notes) {}
