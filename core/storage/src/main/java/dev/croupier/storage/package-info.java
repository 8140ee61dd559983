/** A job's input and output, on volumes and in S3. */
@NullMarked
package dev.croupier.storage;

import org.jspecify.annotations.NullMarked;
