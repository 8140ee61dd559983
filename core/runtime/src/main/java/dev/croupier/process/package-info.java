/** What a driver, an executor and a shuffle server have in common: a life cycle and connections. */
@org.jspecify.annotations.NullMarked
package dev.croupier.process;
