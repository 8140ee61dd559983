/** What a job's processes and whoever launches them agree on: identity, transport, settings and memory. */
@NullMarked
package dev.croupier.protocol;

import org.jspecify.annotations.NullMarked;
