/** The steps engine: checks a job's steps, plans them, and runs their outputs. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql;
