/** Plans the scan of a table, and reads its files in tasks. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables.read;
