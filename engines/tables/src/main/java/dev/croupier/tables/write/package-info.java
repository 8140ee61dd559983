/** Writes the files of a table in tasks, and commits them once. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables.write;
