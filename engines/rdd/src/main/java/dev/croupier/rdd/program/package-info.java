/** Finds a Java program's jars, and loads its classes apart from ours. */
@NullMarked
package dev.croupier.rdd.program;

import org.jspecify.annotations.NullMarked;
