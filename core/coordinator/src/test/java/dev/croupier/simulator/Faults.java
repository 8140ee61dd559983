package dev.croupier.simulator;

import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * Decides when things go wrong. Each run draws a few kinds of fault and has only those, since a mix of all would seldom
 * repeat any. They stay within the job's limits on retries, so they are never a reason for it to fail.
 */
final class Faults {
    /** No fault begins after this. */
    static final long CALM_FROM_MILLIS = 300_000;

    final Set<Fault> struck = EnumSet.noneOf(Fault.class);

    private final World world;
    private final Dice dice;
    private final Saboteur saboteur;
    private final List<Fault> kinds = new ArrayList<>();

    private final int percentOfOpportunities;
    private final int garbledInAThousand;
    private int left;
    private boolean garbled;

    Faults(World world) {
        this.world = world;
        dice = world.dice;
        saboteur = new Saboteur(world);
        for (int count = dice.between(1, 5); kinds.size() < count; ) {
            kinds.add(dice.pick(List.of(Fault.values())));
        }
        // Adoption and recomputation have the most ways to go wrong, above all with each other.
        for (Fault favourite : List.of(Fault.OPERATOR_KILLED, Fault.OUTPUTS_MISSING_THROUGHOUT)) {
            if (dice.percent(30)) {
                kinds.add(favourite);
            }
        }
        if (dice.percent(15)) {
            kinds.add(Fault.TASK_STRAGGLES);
        }
        left = dice.between(0, 7);
        percentOfOpportunities = dice.between(4, 20);
        garbledInAThousand = dice.pick(List.of(0, 0, 5, 30));
    }

    boolean noneSoFar() {
        return struck.isEmpty()
                && !garbled
                && world.program.stages().stream().allMatch(stage -> stage.trait() == Stage.Trait.NONE);
    }

    /** Called as the job makes progress, so that faults fall where there is something to break. */
    void opportunity() {
        if (dice.percent(percentOfOpportunities)) {
            world.cluster.after(dice.delay(1, 1_000), this::strike);
        }
    }

    boolean garbles(Mark how) {
        if (garbledInAThousand == 0 || isCalm() || dice.between(1, 1_000) > garbledInAThousand) {
            return false;
        }
        garbled = true;
        world.mark(how);
        return true;
    }

    long latency() {
        return garbles(Mark.MESSAGE_LATE) ? dice.delay(100, 25_000) : dice.between(1, 20);
    }

    /** How long the coordinator takes to learn that a caller has gone. */
    long timeToNotice() {
        return isCalm() || noneSoFar() || dice.percent(70) ? dice.between(1, 20) : dice.delay(100, 30_000);
    }

    long taskMillis() {
        return saboteur.takeStraggler() ? dice.between(15_000, 90_000) : dice.between(50, 1_500);
    }

    boolean throwsOnce() {
        return saboteur.takeException();
    }

    private boolean isCalm() {
        return world.now() >= CALM_FROM_MILLIS;
    }

    private void strike() {
        if (left == 0 || isCalm()) {
            return;
        }
        left--;
        Fault fault = dice.pick(kinds);
        if (saboteur.inflict(fault)) {
            struck.add(fault);
        }
        // Several at once, or one in the midst of the recovery from another.
        if (dice.percent(40)) {
            world.cluster.after(dice.delay(1, 60_000), this::strike);
        }
    }
}
