/** The ways in which work fails, as types. Whoever meets a fault throws one of these, so nobody above reads messages. */
@org.jspecify.annotations.NullMarked
package dev.croupier.failure;
