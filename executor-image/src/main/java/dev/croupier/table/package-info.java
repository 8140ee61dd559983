/** The steps engine: checks a job's steps, plans them, and runs their outputs. */
@NullMarked
package dev.croupier.table;

import org.jspecify.annotations.NullMarked;
