/** The write step: the files that a task stages. */
@org.jspecify.annotations.NullMarked
package dev.croupier.files.write;
