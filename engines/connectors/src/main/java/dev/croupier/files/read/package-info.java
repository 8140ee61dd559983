/** The read step: listing, one schema, splits, and bad rows. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.read;
