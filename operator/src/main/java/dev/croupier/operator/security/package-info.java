/** A job's credentials, and the administrator's limits on what a job may run as. */
@NullMarked
package dev.croupier.operator.security;

import org.jspecify.annotations.NullMarked;
