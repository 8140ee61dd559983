/** A job's shuffle volumes and their servers. */
@NullMarked
package dev.croupier.coordinator.volumes;

import org.jspecify.annotations.NullMarked;
