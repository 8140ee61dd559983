package dev.croupier.sql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.JoinStep;
import dev.croupier.crd.Limits;
import dev.croupier.crd.ReadStep;
import dev.croupier.crd.Step;
import dev.croupier.crd.StepKind;
import dev.croupier.crd.UnionStep;
import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Column;
import dev.croupier.duckdb.Schema;
import dev.croupier.duckdb.Session;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.files.read.Source;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.sql.expression.ExpressionParser;
import dev.croupier.sql.expression.Scope;
import dev.croupier.sql.task.StepLabel;
import dev.croupier.sql.verbs.Aggregate;
import dev.croupier.sql.verbs.Distinct;
import dev.croupier.sql.verbs.Filter;
import dev.croupier.sql.verbs.JoinChecker;
import dev.croupier.sql.verbs.Limit;
import dev.croupier.sql.verbs.Read;
import dev.croupier.sql.verbs.ReadRejects;
import dev.croupier.sql.verbs.Repartition;
import dev.croupier.sql.verbs.Select;
import dev.croupier.sql.verbs.Show;
import dev.croupier.sql.verbs.Sort;
import dev.croupier.sql.verbs.StepChecker;
import dev.croupier.sql.verbs.Union;
import dev.croupier.sql.verbs.Verb;
import dev.croupier.sql.verbs.Window;
import dev.croupier.sql.verbs.Write;
import dev.croupier.storage.Parameters;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a job's steps one after another, and links them. It reads inputs to learn their columns, and writes nothing. */
final class Analyzer {
    /**
     * A job that is fit to run.
     *
     * @param steps the rows of each step, in the job's order
     * @param ends the nodes that write or show, in the order in which they run
     */
    record Analysis(Map<StepLabel, StepNode> steps, List<StepNode> ends) {}

    private final Session session;
    private final ExpressionParser parser;
    private final JobFiles files;
    private final BiConsumer<StepLabel, Source> onRead;
    private final Map<StepLabel, StepNode> rows = new LinkedHashMap<>();
    private final Map<String, StepNode> named = new LinkedHashMap<>();
    private final List<StepNode> ends = new ArrayList<>();
    private @Nullable StepLabel above;

    private Analyzer(
            Map<String, String> parameters,
            JobEnvironment environment,
            Session session,
            BiConsumer<StepLabel, Source> onRead) {
        this.session = session;
        this.onRead = onRead;
        this.parser = new ExpressionParser(session, parameters, environment.startTime());
        this.files = new JobFiles(new Parameters(parameters), environment, session);
    }

    /** Shows each read's source to {@code onRead} before it asks for its columns. */
    static Analysis analyze(
            List<Step> steps,
            Map<String, String> parameters,
            JobEnvironment environment,
            Session session,
            BiConsumer<StepLabel, Source> onRead) {
        if (steps.isEmpty() || steps.size() > Limits.MAX_STEPS) {
            throw JobFailure.invalidJob(
                    "a job has from 1 to " + Limits.MAX_STEPS + " steps, and this has " + steps.size() + ".");
        }
        Analyzer analyzer = new Analyzer(parameters, environment, session, onRead);
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            StepLabel label = label(i + 1, step);
            try {
                analyzer.rows.put(label, StepFailures.at(label, () -> analyzer.add(label, step)));
            } catch (JobFailure failure) {
                throw step.read() != null
                        ? failure
                        : Doubts.explain(
                                failure,
                                StepNode.uses(List.copyOf(analyzer.rows.values()))
                                        .keySet(),
                                steps);
            }
            analyzer.above = label;
        }
        analyzer.refuseUnused();
        return new Analysis(analyzer.rows, analyzer.ends);
    }

    private static StepLabel label(int number, @Nullable Step step) {
        List<StepKind> verbs = step == null ? List.of() : StepKind.of(step);
        StepLabel label = new StepLabel(number, step == null ? null : step.name(), Sql.list(verbs, StepKind::toString));
        if (verbs.size() != 1) {
            throw JobFailure.invalidJob(
                            verbs.isEmpty()
                                    ? "it has no verb, or an empty one. A verb with no settings is written as in `distinct: {}`."
                                    : "it has the verbs " + label.verb() + ". Start each with a `-` of its own.")
                    .atStep(label.place());
        }
        return label;
    }

    /** Returns the node whose rows later steps get. A write or a show hands on its input. */
    private StepNode add(StepLabel label, Step step) {
        StepNode node = step.read() != null ? read(label, step, step.read()) : transform(label, step);
        checkColumns(node.schema());
        if (step.name() != null && named.putIfAbsent(step.name(), node) != null) {
            throw JobFailure.invalidJob("an earlier step has that name.");
        }
        return node;
    }

    private StepNode read(StepLabel label, Step step, ReadStep read) {
        if (step.from() != null) {
            throw JobFailure.invalidJob("a read has no input, so it takes no `from`.");
        }
        Source source = files.source(read);
        onRead.accept(label, source);
        Read verb = new Read(source, session, List.of());
        source.rejects().ifPresent(rejects -> {
            StepNode rejected = new StepNode(label, new ReadRejects(verb), List.of());
            ends.add(new StepNode(label, files.writeRejects(rejects), List.of(rejected)));
        });
        return new StepNode(label, verb, List.of());
    }

    private StepNode transform(StepLabel label, Step step) {
        if (above == null) {
            throw JobFailure.invalidJob("it has no input. A job starts with a read step.");
        }
        StepNode input = step.from() != null ? named(step.from()) : requireNonNull(rows.get(above));
        String inputName = step.from() != null ? step.from() : above.name();
        StepChecker checker = new StepChecker(session, parser, input.schema(), input.isSorted());
        Function<Verb, StepNode> over = verb -> new StepNode(label, verb, List.of(input));
        Function<Verb, StepNode> end = verb -> {
            ends.add(over.apply(verb));
            return input;
        };
        return switch (StepKind.of(step).get(0)) {
            case READ -> throw new IllegalStateException("a read has no input");
            case FILTER -> over.apply(Filter.check(requireNonNull(step.filter()), checker));
            case SELECT -> over.apply(Select.check(requireNonNull(step.select()), checker));
            case AGGREGATE -> over.apply(Aggregate.check(requireNonNull(step.aggregate()), checker));
            case DISTINCT -> over.apply(Distinct.check(requireNonNull(step.distinct()), checker));
            case WINDOW -> over.apply(Window.check(requireNonNull(step.window()), checker));
            case SORT -> over.apply(Sort.check(requireNonNull(step.sort()), checker));
            case LIMIT -> over.apply(Limit.check(requireNonNull(step.limit()), checker));
            case REPARTITION -> over.apply(Repartition.check(requireNonNull(step.repartition()), checker));
            case JOIN ->
                join(label, requireNonNull(step.join()), input, requireNonNullElse(inputName, Scope.UNNAMED), checker);
            case UNION -> union(label, requireNonNull(step.union()), input, checker);
            case SHOW -> end.apply(Show.check(requireNonNull(step.show()), checker));
            case WRITE -> {
                WriteStep write = requireNonNull(step.write());
                yield end.apply(files.write(write, Write.checkSortBy(write, checker), input.schema()));
            }
        };
    }

    private StepNode join(StepLabel label, JoinStep join, StepNode input, String inputName, StepChecker checker) {
        String with = join.with();
        if (with == null) {
            throw JobFailure.invalidJob("`with` is missing: name the step to join with.");
        }
        StepNode other = named(with);
        List<Scope.Side> sides = List.of(
                new Scope.Side(inputName, input.schema()),
                new Scope.Side(requireNonNullElse(join.as(), with), other.schema()));
        return new StepNode(label, JoinChecker.check(join, sides, checker), List.of(input, other));
    }

    private StepNode union(StepLabel label, UnionStep union, StepNode input, StepChecker checker) {
        if (union.with() == null || union.with().isEmpty()) {
            throw JobFailure.invalidJob("`with` is missing: list the steps whose rows to add.");
        }
        List<StepNode> inputs = new ArrayList<>(List.of(input));
        List<Scope.Side> sides = new ArrayList<>(List.of(new Scope.Side("the input", input.schema())));
        for (String name : union.with()) {
            inputs.add(named(name));
            sides.add(new Scope.Side(name, named(name).schema()));
        }
        return new StepNode(label, Union.check(union, sides, checker), inputs);
    }

    private StepNode named(String name) {
        StepNode node = named.get(name);
        if (node == null) {
            throw JobFailure.invalidJob("no step above it has the name " + name + "."
                    + (named.isEmpty() ? "" : " There are: " + String.join(", ", named.keySet()) + "."));
        }
        return node;
    }

    private static void checkColumns(Schema schema) {
        Set<String> seen = new HashSet<>();
        for (Column column : schema.columns()) {
            String name = Sql.fold(column.name());
            if (!seen.add(name)) {
                throw JobFailure.invalidJob("it gives two columns named " + column.identifier()
                        + ". Choose and rename them in `select`, where * EXCLUDE (x) and * REPLACE (... AS x) help.");
            }
            if (name.startsWith(Schema.RESERVED_PREFIX)) {
                throw JobFailure.invalidJob("the name of the column " + column.identifier() + " is reserved.");
            }
        }
    }

    /** Names the last unused step, since those before it may be unused only for its sake. */
    private void refuseUnused() {
        Set<StepNode> used = StepNode.uses(ends).keySet();
        rows.values().stream()
                .filter(node -> !used.contains(node))
                .reduce((earlier, later) -> later)
                .ifPresent(node -> {
                    throw JobFailure.invalidJob("nothing uses its result. Follow it with a write or a show step,"
                                    + " or name it in a `from` or a `with`.")
                            .atStep(node.step().toString());
                });
    }
}
