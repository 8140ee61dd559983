/** The verbs of steps. Each is checked, and written as the query that it means. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql.verbs;
