/** Records as bytes: Kryo, in LZ4 blocks. */
@org.jspecify.annotations.NullMarked
package dev.croupier.rdd.records;
