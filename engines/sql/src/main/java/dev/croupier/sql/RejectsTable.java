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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The rows that a read with {@code badRows} sets aside.
 *
 * @param files the conditions by which files are left out
 */
record RejectsTable(Source source, Session session, List<Condition> files) implements Table {
    /** Leaves out the files that none of the plan's uses of each read may open. */
    static QueryPlan narrow(QueryPlan plan) {
        return plan.map(tree ->
                tree.transformUp(node -> node instanceof ScanNode scan && scan.table() instanceof RejectsTable rejects
                        ? new ScanNode(
                                scan.origin(),
                                new RejectsTable(rejects.source, rejects.session, common(rejects.source, plan)),
                                scan.columns(),
                                scan.conditions())
                        : node));
    }

    /** The conditions that all uses of a source have. */
    static List<Condition> common(Source source, QueryPlan plan) {
        List<ScanNode> uses = SourceTable.uses(source, plan);
        List<Condition> common =
                new ArrayList<>(uses.isEmpty() ? List.of() : uses.get(0).tableConditions());
        uses.forEach(use -> common.retainAll(use.tableConditions()));
        return common;
    }

    @Override
    public Schema schema() {
        return Source.REJECTS;
    }

    @Override
    public TableStatistics statistics() {
        return new TableStatistics(0, Map.of(), Set.of(), false);
    }

    @Override
    public Scan scan(Set<String> columns, List<Condition> conditions) {
        return source.scanRejects(session, files);
    }
}
