package dev.croupier.table.task;

import dev.croupier.table.sql.Sql;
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
     */
    public record Branch(String sql, List<Input> inputs, int partitions, List<StepLabel> steps)
            implements Serializable {
        /** The same query over all partitions of its inputs. Their own names may be in use beside it. */
        public Branch whole() {
            String renames = Sql.list(
                    inputs,
                    input -> input.name() + " AS NOT MATERIALIZED (SELECT * FROM "
                            + input.whole().name() + ")");
            return new Branch(
                    "SELECT * FROM (WITH " + renames + " " + sql + ")",
                    inputs.stream().map(Input::whole).distinct().toList(),
                    1,
                    steps);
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
