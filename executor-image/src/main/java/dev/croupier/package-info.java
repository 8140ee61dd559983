/** The entry point of the executor image. */
@org.jspecify.annotations.NullMarked
package dev.croupier;
