/** The engine of Java programs: it turns calls on the API into a lineage and task code. */
@org.jspecify.annotations.NullMarked
package dev.croupier.rdd;
