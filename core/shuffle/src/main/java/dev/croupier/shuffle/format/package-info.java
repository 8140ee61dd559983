/** The file that holds one map task's buckets. */
@NullMarked
package dev.croupier.shuffle.format;

import org.jspecify.annotations.NullMarked;
