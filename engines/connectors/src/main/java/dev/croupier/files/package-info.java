/** What a read or a write of files is asked to do. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files;
