package dev.croupier.files.read;

import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;

/**
 * The columns that a scan gives: those inside the files, then those from their paths.
 *
 * @param needed the names of those inside the files that must have their values
 */
record ScanColumns(Schema inFiles, Schema inPaths, List<String> needed) implements Serializable {
    Schema schema() {
        List<Column> columns = new ArrayList<>(inFiles.columns());
        columns.addAll(inPaths.columns());
        return new Schema(columns);
    }

    /** The select list, given the SQL of each needed column, and of each path column by its index. */
    String selectList(Function<Column, String> fromFile, IntFunction<String> fromPath) {
        List<String> items = new ArrayList<>();
        for (Column column : inFiles.columns()) {
            items.add(column.from(needed.contains(column.name()) ? fromFile.apply(column) : "NULL"));
        }
        for (int i = 0; i < inPaths.columns().size(); i++) {
            items.add(inPaths.columns().get(i).from(fromPath.apply(i)));
        }
        return String.join(", ", items);
    }
}
