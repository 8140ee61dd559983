package dev.croupier.duckdb;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.duckdb.CApi;

/** Rows that Java writes into DuckDB's vectors while a statement reads them. A statement may scan them more than once. */
public final class StreamedTable implements AutoCloseable {
    /** One pass over the rows. */
    public interface Scan extends AutoCloseable {
        /** Fills empty vectors, and returns how many rows they then have, which is 0 only at the end. */
        int next(List<Vector> columns) throws IOException;

        @Override
        void close();
    }

    private final Schema schema;
    private final long estimatedRows;
    private final Function<List<VectorLayout>, Scan> source;
    private final StreamedTables tables;
    private final long id;
    private final StreamedTables.Types types;
    private final List<Scan> scans = new ArrayList<>();

    StreamedTable(
            Schema schema,
            StreamedTables.Types types,
            long estimatedRows,
            Function<List<VectorLayout>, Scan> source,
            StreamedTables tables) {
        this.schema = schema;
        this.estimatedRows = estimatedRows;
        this.source = source;
        this.tables = tables;
        this.types = types;
        id = tables.add(this);
    }

    public String query() {
        return "SELECT " + Sql.list(schema.columns(), column -> column.from(column.identifier())) + " FROM "
                + StreamedTables.FUNCTION + "(" + id + ")";
    }

    /** Ends the scans. No statement may still be reading. */
    @Override
    public void close() {
        tables.remove(id);
        scans.forEach(Scan::close);
    }

    void bind(ByteBuffer info) {
        for (int column = 0; column < types.handles().size(); column++) {
            CApi.addResultColumn(
                    info, schema.columns().get(column).name(), types.handles().get(column));
        }
        CApi.estimateCardinality(info, estimatedRows);
    }

    void end(Scan scan) {
        scans.remove(scan);
        scan.close();
    }

    Scan scan() {
        Scan scan = source.apply(types.layouts());
        scans.add(scan);
        return scan;
    }
}
