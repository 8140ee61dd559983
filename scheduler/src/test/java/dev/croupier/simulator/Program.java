package dev.croupier.simulator;

import com.google.protobuf.ByteString;
import dev.croupier.proto.Action;
import dev.croupier.proto.LineageNode;
import dev.croupier.proto.ShuffleDefinition;
import dev.croupier.proto.ShuffleDescriptor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What a driver runs.
 *
 * @param stages parents first
 * @param rounds the actions that are open together, in turn.
 */
record Program(List<Stage> stages, List<List<Stage>> rounds, int maps) {
    Stage stage(String name) {
        for (Stage stage : stages) {
            if (stage.name().equals(name)) {
                return stage;
            }
        }
        throw new Violation("the program has no stage " + name);
    }

    boolean has(Stage.Trait trait) {
        return stages.stream().anyMatch(stage -> stage.trait() == trait);
    }

    String nameOfMap(int map) {
        Stage stage = stages.stream()
                .filter(each -> each.isShuffle() && map < each.firstMap() + each.tasks())
                .findFirst()
                .orElseThrow();
        return stage.name() + "/" + (map - stage.firstMap());
    }

    /** A result's partitions are asked for in reverse, so that none is mistaken for the index of its task. */
    static List<Integer> partitions(Stage goal) {
        return IntStream.range(0, goal.tasks())
                .mapToObj(task -> goal.tasks() - 1 - task)
                .toList();
    }

    /** The code of each stage is its name. */
    Action.Builder action(Stage goal) {
        Action.Builder action = Action.newBuilder();
        for (Stage stage : upstream(goal)) {
            int node = action.getNodesCount();
            LineageNode.Builder dataset =
                    LineageNode.newBuilder().setName(stage.name()).setPartitions(stage.tasks());
            stage.parents().forEach(parent -> dataset.addShuffleParents(parent.name()));
            action.addNodes(dataset);
            ByteString code = ByteString.copyFromUtf8(stage.name());
            if (stage.isShuffle()) {
                action.addShuffles(ShuffleDefinition.newBuilder()
                        .setShuffle(ShuffleDescriptor.newBuilder()
                                .setId(stage.name())
                                .setMaps(stage.tasks())
                                .setBuckets(1))
                        .setNode(node)
                        .setCode(code));
            } else {
                action.getRunBuilder()
                        .setNode(node)
                        .addAllPartitions(partitions(stage))
                        .setCode(code);
            }
        }
        return action;
    }

    /** The result that one machine with no faults would give, if its maps had the same luck as in {@code luck}. */
    long expected(Stage goal, int task, Value luck) {
        Map<String, Long> sums = new HashMap<>();
        for (Stage stage : upstream(goal)) {
            if (stage.isShuffle()) {
                long sum = 0;
                for (int map = 0; map < stage.tasks(); map++) {
                    sum += stage.compute(map, input(stage, sums), luck.roll(stage.firstMap() + map));
                }
                sums.put(stage.name(), sum);
            }
        }
        return goal.compute(task, input(goal, sums), 1);
    }

    /** A stage and all that it depends on. */
    static List<Stage> upstream(Stage goal) {
        List<Stage> found = new ArrayList<>();
        collect(goal, found);
        return found;
    }

    private static void collect(Stage stage, List<Stage> found) {
        for (Stage known : found) {
            if (known.name().equals(stage.name())) {
                return;
            }
        }
        stage.parents().forEach(parent -> collect(parent, found));
        found.add(stage);
    }

    private static long input(Stage stage, Map<String, Long> sums) {
        return stage.parents().stream()
                .mapToLong(parent -> sums.get(parent.name()))
                .sum();
    }
}
