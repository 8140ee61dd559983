/** The objects of JSON Lines files. */
@NullMarked
package dev.croupier.files.json;

import org.jspecify.annotations.NullMarked;
