/** The file system of {@code s3://}. */
@NullMarked
package dev.croupier.storage.s3;

import org.jspecify.annotations.NullMarked;
