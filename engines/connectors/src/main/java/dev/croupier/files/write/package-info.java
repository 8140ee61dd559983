/** The write step: the files that a task stages. */
@NullMarked
package dev.croupier.files.write;

import org.jspecify.annotations.NullMarked;
