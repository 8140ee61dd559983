/** Finds a Java program's jars, and loads its classes apart from ours. */
@org.jspecify.annotations.NullMarked
package dev.croupier.rdd.program;
