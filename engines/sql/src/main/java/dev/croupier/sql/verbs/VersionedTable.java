package dev.croupier.sql.verbs;

import dev.croupier.duckdb.Schema;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Scan;
import dev.croupier.files.read.TableStatistics;
import dev.croupier.planner.algebra.Table;
import dev.croupier.tables.read.TableSource;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** An Iceberg or Delta table, as the planner sees it: the files whose numbers are wanted by the time that a stage reads them. */
public record VersionedTable(TableSource source, Predicate<Integer> wanted) implements Table {
    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public TableStatistics statistics() {
        return source.statistics();
    }

    @Override
    public Scan scan(Set<String> columns, List<Condition> conditions) {
        return source.scan(columns, conditions, wanted);
    }
}
