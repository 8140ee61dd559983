/** The verb {@code sql}: a user's text, the names that it may use, and errors at their place in it. */
@org.jspecify.annotations.NullMarked
package dev.croupier.sql.query;
