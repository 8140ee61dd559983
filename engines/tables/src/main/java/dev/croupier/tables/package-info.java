/** Finds the Iceberg and Delta tables that a job names, and pins their versions. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables;
