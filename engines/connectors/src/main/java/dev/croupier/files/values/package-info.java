/** The types of values that files spell as text: how they are inferred, and converted without loss. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.values;
