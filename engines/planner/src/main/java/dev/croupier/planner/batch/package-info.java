/**
 * How rows cross a shuffle: as batches of columns, which hold the very bits that DuckDB does. A batch names no types,
 * since both ends have them from the plan.
 *
 * <pre>
 * bucket   blocks, each one segment of the shuffle, whose contents run on from one to the next
 * block    its plain length (4), and then LZ4, or else 0 (4) and the plain bytes
 * batch    its count of rows, which is at most a vector's, and then each column
 * column   a count of bytes; in those, a bit for each row up to the last NULL; then by its layout
 *   fixed    numbers, twice for 16 bytes
 *   string   numbers for the lengths; the bytes of the short ones; the bytes of the long ones
 *   list     numbers for the lengths; the elements, as a column for each vector's worth
 *   array    the elements, in the same way
 *   struct   a column for each field
 * numbers  the least; a width of 0 to 8; what each is above the least, in so many bytes
 * </pre>
 */
@org.jspecify.annotations.NullMarked
package dev.croupier.planner.batch;
