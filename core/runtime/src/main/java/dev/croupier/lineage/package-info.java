/** Datasets, dependencies and task code: what an engine gives the driver, and what a task is given. */
@org.jspecify.annotations.NullMarked
package dev.croupier.lineage;
