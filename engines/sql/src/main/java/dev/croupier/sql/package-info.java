/** The steps engine: checks a job's steps, plans them, and runs their outputs. */
@NullMarked
package dev.croupier.sql;

import org.jspecify.annotations.NullMarked;
