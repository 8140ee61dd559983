/**
 * Datasets in the manner of Spark's RDDs. Start at {@link dev.croupier.api.Program}.
 *
 * <p>A program implements only {@code Program}, {@code Partitioner} and the functions. Croupier implements the other
 * interfaces, which may gain methods. The package {@code internal} is no part of the API.
 */
@org.jspecify.annotations.NullMarked
package dev.croupier.api;
