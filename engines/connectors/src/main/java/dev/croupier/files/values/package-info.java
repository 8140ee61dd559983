/** The types of values that files spell as text: how they are inferred, and converted without loss. */
@NullMarked
package dev.croupier.files.values;

import org.jspecify.annotations.NullMarked;
