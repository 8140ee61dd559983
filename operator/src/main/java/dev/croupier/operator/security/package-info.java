/** A job's credentials, and the administrator's limits on what a job may run as. */
@org.jspecify.annotations.NullMarked
package dev.croupier.operator.security;
