/** What the operator tells those who run it: Prometheus metrics, and a log line at each turn of a job. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.metrics;
