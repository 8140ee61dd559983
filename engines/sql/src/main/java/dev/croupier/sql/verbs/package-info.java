/** One class for each verb: how it is checked, what it needs of its inputs, and how it is spread over tasks. */
@NullMarked
package dev.croupier.sql.verbs;

import org.jspecify.annotations.NullMarked;
