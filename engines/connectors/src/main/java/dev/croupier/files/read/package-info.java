/** The read step: listing, one schema, splits, and bad rows. */
@NullMarked
package dev.croupier.files.read;

import org.jspecify.annotations.NullMarked;
