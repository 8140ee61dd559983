/** The file system of {@code s3://}. */
@org.jspecify.annotations.NullMarked
package dev.croupier.storage.s3;
