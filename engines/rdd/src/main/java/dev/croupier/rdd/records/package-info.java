/** Records as bytes: Kryo, in LZ4 blocks. */
@NullMarked
package dev.croupier.rdd.records;

import org.jspecify.annotations.NullMarked;
