/** The physical plan: which steps share a stage, and the shuffles between them. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql.plan;
