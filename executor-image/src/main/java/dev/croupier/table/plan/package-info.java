/** The physical plan: which steps share a stage, and the shuffles between them. */
@NullMarked
package dev.croupier.table.plan;

import org.jspecify.annotations.NullMarked;
