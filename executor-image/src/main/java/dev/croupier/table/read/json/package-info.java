/** The objects of JSON Lines files. */
@NullMarked
package dev.croupier.table.read.json;

import org.jspecify.annotations.NullMarked;
