package dev.croupier.planner.exchange;

import dev.croupier.duckdb.Sql;
import dev.croupier.planner.algebra.Attribute;
import dev.croupier.planner.algebra.Expression;
import dev.croupier.planner.algebra.FilterNode;
import dev.croupier.planner.algebra.JoinKind;
import dev.croupier.planner.algebra.JoinNode;
import dev.croupier.planner.algebra.OpaqueNode;
import dev.croupier.planner.algebra.Operation;
import dev.croupier.planner.algebra.Origin;
import dev.croupier.planner.algebra.PlanNode;
import dev.croupier.planner.algebra.Predicates;
import dev.croupier.planner.algebra.ProjectNode;
import dev.croupier.planner.algebra.ScanNode;
import dev.croupier.planner.algebra.StageNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Tells a scan which keys the small side of its join has, so that it leaves out the folders and the row groups that
 * have none of them. That takes a task of its own, and so is done only for a column by which the table can leave out much.
 */
final class JoinKeyPruning {
    private static final int MOST_VALUES = 1_000;
    private static final String LISTED = "listed";

    /** A join that matches NULL has it among its keys, and so nothing is left out. */
    private static final String WITH_NULL = "null";

    /** Rows of a kind and a value: one with just the kind, and then all the keys or the least and the greatest. */
    private static final String KEYS = """
            SELECT CASE WHEN count(key) < count(*) THEN '%3$s' WHEN count(*) <= %1$d THEN '%2$s' ELSE 'bounded' END,
                   unnest([''] || CAST(CASE WHEN count(*) <= %1$d THEN list(key ORDER BY key) ELSE [min(key), max(key)] END AS VARCHAR[]))
            FROM (SELECT DISTINCT key FROM\s""".formatted(MOST_VALUES, LISTED, WITH_NULL);

    private static final Pattern KEY_TYPE =
            Pattern.compile("(TINY|SMALL|BIG)INT|INTEGER|DATE|TIMESTAMP|VARCHAR|BOOLEAN");

    private final Planning planning;
    private final List<PlanNode> leaves;
    private final Map<Attribute, List<Expression>> conditions = new LinkedHashMap<>();
    private boolean waits;

    private JoinKeyPruning(Planning planning, List<PlanNode> leaves) {
        this.planning = planning;
        this.leaves = leaves;
    }

    /** The tree, which is the same one if no scan learns anything, or nothing while keys are still to be read. */
    static Optional<PlanNode> apply(Planning planning, JoinNode top, List<JoinNode> joins, List<PlanNode> leaves) {
        JoinKeyPruning pruning = new JoinKeyPruning(planning, leaves);
        // Without some of its rows, the side of an ASOF join would give others in their place.
        if (joins.stream().noneMatch(join -> join.kind().isAsOf())) {
            joins.forEach(pruning::consider);
        }
        if (pruning.waits) {
            return Optional.empty();
        }
        return Optional.of(pruning.conditions.isEmpty() ? top : top.transformUp(pruning::inform));
    }

    private void consider(JoinNode join) {
        for (JoinNode.Equality key : join.kind() == JoinKind.MARK ? List.<JoinNode.Equality>of() : join.equalities()) {
            for (int side = 0; side < 2; side++) {
                Optional<Attribute> scanned = Predicates.widened(key.side(side));
                Optional<Attribute> known = Predicates.widened(key.side(1 - side));
                if ((join.kind().mayRepeat(side) || join.kind() == JoinKind.SEMI)
                        && scanned.isPresent()
                        && known.filter(attribute ->
                                        KEY_TYPE.matcher(attribute.type()).matches())
                                .isPresent()) {
                    consider(
                            join.origin(),
                            scanned.get(),
                            known.orElseThrow(),
                            !key.conjunct().is(Operation.EQUAL));
                }
            }
        }
    }

    private void consider(Origin origin, Attribute scanned, Attribute known, boolean matchesNull) {
        Optional<ScanNode> scan = leaves.stream()
                .flatMap(leaf -> scanUnder(leaf).stream())
                .filter(node -> node.columns().containsKey(scanned)
                        && node.table()
                                .statistics()
                                .pruning()
                                .contains(node.columns().get(scanned)))
                .findFirst();
        Optional<PlanNode> source = scan.flatMap(unused ->
                leaves.stream().filter(leaf -> leaf.output().contains(known)).findFirst());
        if (source.isEmpty()) {
            return;
        }
        PlanNode small = source.get();
        // A stage that is lost runs again, and must not come back with a key that was left out.
        boolean usable = planning.isRepeatable(small)
                && (small instanceof StageNode || Broadcasts.isCheap(planning, small, Optional.empty()));
        boolean pays = planning.estimator().of(small).rows()
                        < planning.estimator().of(scan.get()).rows()
                && planning.sizing().fitsInEachTask(planning.inputBytes(small), Optional.empty());
        if (!usable || !planning.sizing().policy().makes(Choice.PRUNE_BY_KEYS, pays)) {
            return;
        }
        List<Attribute> columns = List.of(new Attribute(-1, "kind", "VARCHAR"), new Attribute(-2, "key", "VARCHAR"));
        Fragment keys = planning.whole(small, 0)
                .then(OpaqueNode.over(
                        origin,
                        small,
                        known,
                        List.of(KEYS, matchesNull ? " AS keys(key))" : " AS keys(key) WHERE key IS NOT NULL)"),
                        columns))
                .noting("reads the keys of " + planning.nameOf(small) + ", to leave out what cannot match in "
                        + planning.nameOf(scan.get()));
        planning.stages()
                .sample(List.of(Choice.PRUNE_BY_KEYS, known, scanned, matchesNull), keys, columns, 1, origin.step())
                .ifPresentOrElse(
                        rows -> conditions
                                .computeIfAbsent(scanned, unused -> new ArrayList<>())
                                .addAll(conditions(scanned, known.type(), rows)),
                        () -> waits = true);
    }

    private static List<Expression> conditions(Attribute scanned, String type, List<List<String>> rows) {
        if (rows.isEmpty() || rows.get(0).get(0).equals(WITH_NULL)) {
            return List.of();
        }
        List<Expression> operands = new ArrayList<>(List.of(scanned));
        rows.stream()
                .skip(1)
                .forEach(row ->
                        operands.add(Operation.constant("CAST(" + Sql.literal(row.get(1)) + " AS " + type + ")")));
        if (rows.get(0).get(0).equals(LISTED)) {
            return List.of(Operation.of("COMPARE_IN", "(? IN (" + "?, ".repeat(rows.size() - 1) + "NULL))", operands));
        }
        return List.of(
                Operation.of("COMPARE_GREATERTHANOREQUALTO", "(? >= ?)", scanned, operands.get(1)),
                Operation.of(Operation.AT_MOST, "(? <= ?)", scanned, operands.get(2)));
    }

    private static Optional<ScanNode> scanUnder(PlanNode node) {
        if (node instanceof FilterNode || node instanceof ProjectNode) {
            return scanUnder(node.inputs().get(0));
        }
        return node instanceof ScanNode scan ? Optional.of(scan) : Optional.empty();
    }

    private PlanNode inform(PlanNode node) {
        return node instanceof ScanNode scan
                ? scan.under(scan.produced().stream()
                        .flatMap(each -> conditions.getOrDefault(each, List.of()).stream())
                        .toList())
                : node;
    }
}
