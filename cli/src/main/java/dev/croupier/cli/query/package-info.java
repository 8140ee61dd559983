/** {@code croupier sql}: the job for a query, and the printing of its rows. */
@org.jspecify.annotations.NullMarked
package dev.croupier.cli.query;
