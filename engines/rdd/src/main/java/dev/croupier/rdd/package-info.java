/** The engine of Java programs: it turns calls on the API into a lineage and task code. */
@NullMarked
package dev.croupier.rdd;

import org.jspecify.annotations.NullMarked;
