/** What a read or a write of files is asked to do. */
@NullMarked
package dev.croupier.files;

import org.jspecify.annotations.NullMarked;
