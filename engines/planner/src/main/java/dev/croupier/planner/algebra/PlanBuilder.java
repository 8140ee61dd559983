package dev.croupier.planner.algebra;

import dev.croupier.planner.task.StepLabel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives out the attributes and the CTEs of one job. */
public final class PlanBuilder {
    private final Map<Integer, PlanNode> ctes = new LinkedHashMap<>();
    private int attributes;

    public Attribute attribute(String name, String type) {
        return new Attribute(attributes++, name, type);
    }

    /** A new attribute with the name and the type of another. */
    public Attribute like(Attribute other) {
        return attribute(other.name(), other.type());
    }

    /** Gives a new attribute for each that it is asked about, unless it is among the {@code settled} ones. */
    public Renaming fresh(Map<Attribute, Attribute> settled) {
        Map<Attribute, Attribute> names = new HashMap<>(settled);
        return new Renaming(attribute -> names.computeIfAbsent(attribute, this::like));
    }

    public Relation scan(StepLabel step, Table table) {
        Map<Attribute, String> columns = new LinkedHashMap<>();
        table.schema().columns().forEach(column -> columns.put(attribute(column.name(), column.type()), column.name()));
        return new Relation(
                new ScanNode(Origin.of(step), table, columns, List.of()),
                List.copyOf(columns.keySet()),
                table.schema().names());
    }

    /** Makes rows a CTE, so that they are the same for each {@link #use}. */
    public Relation define(Relation rows) {
        int id = ctes.size();
        ctes.put(id, rows.node());
        return use(rows.of(new CteNode(
                Origin.of(rows.node().origin().step()), id, OrderedMaps.of(rows.attributes(), same -> same))));
    }

    /** The rows of a CTE, with attributes of their own. */
    public Relation use(Relation cte) {
        Renaming names = fresh(Map.of());
        return new Relation(cte.node().renamed(names), names.attributes(cte.attributes()), cte.names());
    }

    public QueryPlan plan(List<Relation> results) {
        return new QueryPlan(new LinkedHashMap<>(ctes), results);
    }
}
