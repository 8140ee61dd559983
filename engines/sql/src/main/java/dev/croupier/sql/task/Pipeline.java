package dev.croupier.sql.task;

import dev.croupier.duckdb.Sql;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

/**
 * The steps of one stage, fused. Its partitions are those of each branch in turn; only a union makes more than one
 * branch.
 */
public record Pipeline(List<Branch> branches) implements Serializable {
    /**
     * One query, run for each of its partitions.
     *
     * @param sql a SELECT that refers to each input by its name
     * @param steps the steps that are part of it, for messages
     * @param subqueries those of its steps, each after the ones that it reads
     */
    public record Branch(
            String sql, List<Input> inputs, int partitions, List<StepLabel> steps, List<Subquery> subqueries)
            implements Serializable {
        /** The rows of an input as they are. */
        public static Branch of(StepLabel step, Input input, int partitions) {
            return new Branch("SELECT * FROM " + input.name(), List.of(input), partitions, List.of(step), List.of());
        }

        /** A step's query, which has this branch's SQL in it, and that of the {@code fellows} that it also reads. */
        public Branch then(StepLabel step, String query, Branch... fellows) {
            List<Branch> read =
                    Stream.concat(Stream.of(this), Stream.of(fellows)).toList();
            Stream<Subquery> own = query.equals(sql) ? Stream.empty() : Stream.of(Subquery.of(step, query));
            return new Branch(
                    query,
                    read.stream().flatMap(one -> one.inputs.stream()).distinct().toList(),
                    partitions,
                    Stream.concat(read.stream().flatMap(one -> one.steps.stream()), Stream.of(step))
                            .distinct()
                            .toList(),
                    Stream.concat(read.stream().flatMap(one -> one.subqueriesIn(query)), own)
                            .toList());
        }

        /** The same query over all partitions of its inputs. Their own names may be in use beside it. */
        public Branch whole() {
            String renames = Sql.list(
                    inputs,
                    input -> input.name() + " AS NOT MATERIALIZED (SELECT * FROM "
                            + input.whole().name() + ")");
            String before = "SELECT * FROM (WITH " + renames + " ";
            String query = before + sql + ")";
            return new Branch(
                    query,
                    inputs.stream().map(Input::whole).distinct().toList(),
                    1,
                    steps,
                    subqueriesIn(query).map(inner -> inner.between(before, ")")).toList());
        }

        private Stream<Subquery> subqueriesIn(String query) {
            int offset = query.indexOf(sql);
            return offset < 0 ? Stream.empty() : subqueries.stream().map(inner -> inner.movedBy(offset));
        }
    }

    /** A partition of a branch. */
    record Slice(Branch branch, int partition) {}

    public int partitions() {
        return branches.stream().mapToInt(Branch::partitions).sum();
    }

    /** The most inputs that a task has. */
    public int inputs() {
        return branches.stream()
                .mapToInt(branch -> branch.inputs().size())
                .max()
                .orElse(0);
    }

    /** The bytes that its tasks together read from files. */
    public long scannedBytes() {
        return allInputs()
                .mapToLong(
                        input -> input instanceof ScanInput files ? files.scan().bytes() : 0)
                .sum();
    }

    /** How many files and segments its tasks together open, at most. */
    public long pieces() {
        return allInputs().mapToLong(Input::pieces).sum();
    }

    private Stream<Input> allInputs() {
        return branches.stream().flatMap(branch -> branch.inputs().stream());
    }

    Slice slice(int partition) {
        int rest = partition;
        for (Branch branch : branches) {
            if (rest < branch.partitions()) {
                return new Slice(branch, rest);
            }
            rest -= branch.partitions();
        }
        throw new IndexOutOfBoundsException(partition);
    }
}
