package dev.croupier.rdd;

import dev.croupier.lineage.Actions;
import dev.croupier.lineage.Dataset;
import dev.croupier.lineage.ResultCode;
import dev.croupier.lineage.ShuffleDependency;
import dev.croupier.lineage.TaskContext;
import dev.croupier.shuffle.format.ShuffleHandle;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Runs a result stage, and adds what its tasks and the maps before them counted. */
final class Runs {
    private record Outcome<R>(R value, Map<Integer, Long> tally, Map<String, Map<Integer, Long>> mapTallies)
            implements Serializable {}

    /** Only the task of partition {@code collector} fetches the tallies of the maps. */
    private record ResultTask<T, R>(
            OperatorChain<T> pipeline, Task.Body<T, R> body, List<ShuffleHandle> tallied, int collector)
            implements ResultCode<Outcome<R>> {
        @Override
        public Outcome<R> run(TaskContext context) throws IOException {
            return Task.run(context, task -> {
                R value = body.run(pipeline.compute(task), task);
                Map<String, Map<Integer, Long>> mapTallies = new TreeMap<>();
                if (task.partition() == collector) {
                    tallied.forEach(shuffle -> mapTallies.put(shuffle.id(), Stages.fetchTally(shuffle, task)));
                }
                return new Outcome<>(value, task.tally(), mapTallies);
            });
        }
    }

    private enum Purpose {
        ALL,
        FIRST_RECORDS,
        SURVEY
    }

    private Runs() {}

    /** One result for each partition, which must be {@code Serializable} with none of the user's classes. */
    static <T, R> List<R> all(Call call, Node<T> node, Task.Body<T, R> body) {
        return run(call, node, 0, node.partitions(), body, Purpose.ALL);
    }

    /** As {@link #all}, for some partitions and a body that reads little, so that the driver may run it. */
    static <T, R> List<R> some(Call call, Node<T> node, int from, int to, Task.Body<T, R> body) {
        return run(call, node, from, to, body, Purpose.FIRST_RECORDS);
    }

    /** As {@link #all}, for a look that the engine takes by itself. It does not count, as the records will be made again. */
    static <T, R> List<R> survey(Call call, Node<T> node, Task.Body<T, R> body) {
        return run(call, node, 0, node.partitions(), body, Purpose.SURVEY);
    }

    private static <T, R> List<R> run(
            Call call, Node<T> node, int from, int to, Task.Body<T, R> body, Purpose purpose) {
        Accumulators accumulators = call.job().accumulators();
        OperatorChain<T> pipeline = new OperatorChain<>(node, call);
        List<ShuffleDependency> tallied = accumulators.uncountedAbove(node);
        Dataset root = Stages.result(call, node, pipeline, body, tallied);
        ResultTask<T, R> code = new ResultTask<>(
                pipeline, body, tallied.stream().map(ShuffleDependency::handle).toList(), from);
        List<Integer> partitions = IntStream.range(from, to).boxed().toList();
        Actions actions = call.job().actions();
        List<Outcome<R>> outcomes = call.attempt(() -> purpose == Purpose.FIRST_RECORDS
                ? actions.take(root, partitions, code)
                : actions.run(root, partitions, code));
        for (Outcome<R> outcome : outcomes) {
            outcome.mapTallies().forEach(accumulators::addOnce);
            if (purpose != Purpose.SURVEY) {
                accumulators.add(outcome.tally());
            }
        }
        return outcomes.stream().map(Outcome::value).toList();
    }
}
