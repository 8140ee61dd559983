package dev.croupier.table.task;

import dev.croupier.table.sql.Sql;
import java.io.Serializable;
import java.util.List;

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
    public record Branch(String sql, List<Input> inputs, int partitions, List<String> steps) implements Serializable {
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
