/** Datasets, dependencies and task code: what an engine gives the driver, and what a task is given. */
@NullMarked
package dev.croupier.lineage;

import org.jspecify.annotations.NullMarked;
