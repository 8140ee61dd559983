package dev.croupier.sql;

import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.files.read.Condition;
import dev.croupier.files.read.Scan;
import dev.croupier.files.read.Source;
import dev.croupier.files.read.TableStatistics;
import dev.croupier.planner.algebra.QueryPlan;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.Table;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The files of a read, as the planner sees them. */
final class SourceTable implements Table {
    private final Source source;
    private final Session session;
    private @Nullable TableStatistics statistics;

    SourceTable(Source source, Session session) {
        this.source = source;
        this.session = session;
    }

    /** The scans of a source in a plan. */
    static List<ScanNode> uses(Source source, QueryPlan plan) {
        return plan.all(ScanNode.class).stream()
                .filter(scan -> scan.table() instanceof SourceTable table && table.source.equals(source))
                .toList();
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public TableStatistics statistics() {
        if (statistics == null) {
            statistics = source.statistics();
        }
        return statistics;
    }

    @Override
    public Scan scan(Set<String> columns, List<Condition> conditions) {
        return source.scan(session, columns, conditions);
    }
}
