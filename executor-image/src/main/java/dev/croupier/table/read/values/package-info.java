/** The types of values that files spell as text: how they are inferred, and converted without loss. */
@NullMarked
package dev.croupier.table.read.values;

import org.jspecify.annotations.NullMarked;
