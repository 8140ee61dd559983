/** Datasets in the manner of Spark's RDDs. Start at {@link dev.croupier.api.Program}. */
@NullMarked
package dev.croupier.api;

import org.jspecify.annotations.NullMarked;
