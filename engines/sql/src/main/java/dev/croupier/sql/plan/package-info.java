/** The physical plan: which steps share a stage, and the shuffles between them. */
@NullMarked
package dev.croupier.sql.plan;

import org.jspecify.annotations.NullMarked;
