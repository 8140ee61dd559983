/** Iceberg tables, at a path or in a REST catalog. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables.iceberg;
