package dev.croupier.tables.model;

import dev.croupier.storage.Location;
import java.io.Serializable;

/** Says which rows of a file no longer count. */
public sealed interface Deletes extends Serializable {
    /** A bitmap of row numbers between its length and its checksum, as both formats store it. */
    record StoredVector(Location file, long offset, int length) implements Deletes {}

    /** A bitmap that a Delta log holds itself, in Base64. */
    record InlineVector(String bitmap) implements Deletes {}

    /** A Parquet file of paths and row numbers, in which the data file has this path. */
    record Positions(Location file, String dataPath) implements Deletes {}

    /** A Parquet file of values in some columns. Every row that has one of them is deleted. */
    record Equalities(Location file, TableSchema columns) implements Deletes {}
}
