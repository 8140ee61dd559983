package dev.croupier.simulator;

import dev.croupier.simulator.Stage.Trait;
import dev.croupier.simulator.Stage.Variation;
import java.util.ArrayList;
import java.util.List;

/** Makes small programs: chains, diamonds and tangles of shuffles, with actions that share them. */
final class RandomProgram {
    private enum Shape {
        CHAIN,
        /** Two chains from one root, which the last action joins. */
        DIAMOND,
        TANGLE
    }

    private final Dice dice;
    private final List<Stage> shuffles = new ArrayList<>();
    private final List<Stage> results = new ArrayList<>();
    private final List<List<Stage>> rounds = new ArrayList<>();
    private final boolean adaptive;
    private final int varying;
    private int maps;

    /** At most one stage has it. */
    private Trait trait;

    private RandomProgram(Dice dice, boolean adaptive) {
        this.dice = dice;
        this.adaptive = adaptive;
        varying = dice.pick(List.of(0, 30, 70, 100));
        trait = dice.percent(20) ? dice.pick(List.of(Trait.values())) : Trait.NONE;
    }

    static Program of(Dice dice, boolean adaptive) {
        return new RandomProgram(dice, adaptive).build();
    }

    private Program build() {
        Shape shape = dice.pick(List.of(Shape.values()));
        int count = dice.between(shape == Shape.DIAMOND ? 3 : 1, 5);
        for (int i = 0; i < count; i++) {
            addShuffle(
                    switch (shape) {
                        case CHAIN -> shuffles.subList(Math.max(0, i - 1), i);
                        case DIAMOND -> i == 0 ? List.of() : List.of(shuffles.get(Math.max(0, i - 2)));
                        case TANGLE -> someShuffles();
                    });
            if (dice.percent(15)) {
                addAction(result(someShuffles()));
            }
        }
        addAction(result(shuffles.subList(Math.max(0, count - (shape == Shape.CHAIN ? 1 : 2)), count)));
        if (dice.percent(30)) {
            addAction(result(someShuffles()));
        }
        List<Stage> stages = new ArrayList<>(shuffles);
        stages.addAll(results);
        return new Program(stages, rounds, maps, adaptive);
    }

    private void addShuffle(List<Stage> parents) {
        int tasks = parents.isEmpty() && dice.percent(3) ? 0 : dice.between(1, dice.percent(20) ? 5 : 3);
        Variation variation =
                dice.percent(varying) ? dice.pick(List.of(Variation.COIN, Variation.ALWAYS)) : Variation.NEVER;
        shuffles.add(new Stage(
                "s" + shuffles.size(),
                tasks,
                List.copyOf(parents),
                maps,
                variation,
                dice.percent(25),
                tasks == 0 ? Trait.NONE : takeTrait(),
                slices(tasks, parents)));
        maps += tasks;
    }

    private Stage result(List<Stage> parents) {
        int tasks = dice.between(1, 5);
        Stage stage = new Stage(
                "r" + results.size(),
                tasks,
                List.copyOf(parents),
                -1,
                Variation.NEVER,
                false,
                trait == Trait.FILLS_ANY_VOLUME ? Trait.NONE : takeTrait(),
                slices(tasks, parents));
        results.add(stage);
        return stage;
    }

    private int slices(int tasks, List<Stage> parents) {
        return adaptive && !parents.isEmpty() ? dice.between(1, tasks) : 1;
    }

    private void addAction(Stage goal) {
        if (rounds.isEmpty() || dice.percent(70)) {
            rounds.add(new ArrayList<>());
        }
        rounds.get(rounds.size() - 1).add(goal);
    }

    private List<Stage> someShuffles() {
        return shuffles.stream().filter(shuffle -> dice.percent(50)).toList();
    }

    private Trait takeTrait() {
        if (!dice.percent(40)) {
            return Trait.NONE;
        }
        Trait taken = trait;
        trait = Trait.NONE;
        return taken;
    }
}
