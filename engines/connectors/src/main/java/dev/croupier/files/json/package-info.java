/** The objects of JSON Lines files. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.json;
