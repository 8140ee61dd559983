/** A job's shuffle volumes and their servers. */
@org.jspecify.annotations.NullMarked
package dev.croupier.coordinator.volumes;
