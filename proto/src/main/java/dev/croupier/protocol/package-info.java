/** What a job's processes and whoever launches them agree on: identity, transport, settings and memory. */
@org.jspecify.annotations.NullMarked
package dev.croupier.protocol;
