/** Delta tables. */
@org.jspecify.annotations.NullMarked
package dev.croupier.tables.delta;
