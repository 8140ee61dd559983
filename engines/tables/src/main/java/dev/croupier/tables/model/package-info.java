/** What a table is, whatever its format. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables.model;
