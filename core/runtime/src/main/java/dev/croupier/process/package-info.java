/** What a driver, an executor and a shuffle server have in common: a life cycle and connections. */
@NullMarked
package dev.croupier.process;

import org.jspecify.annotations.NullMarked;
