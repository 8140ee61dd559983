/** One class for each verb: how it is checked, what it needs of its inputs, and how it is spread over tasks. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql.verbs;
