package dev.croupier.simulator;

import java.util.List;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/** The one source of chance in a run. */
final class Dice {
    private final SplittableRandom random;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    boolean percent(int chance) {
        return random.nextInt(100) < chance;
    }

    /** Both ends included. */
    int between(int least, int most) {
        return random.nextInt(least, most + 1);
    }

    /** Milliseconds, as likely between 10 and 100 as between 1,000 and 10,000: races need all scales. */
    long delay(long least, long most) {
        return Math.round(least * StrictMath.pow((double) most / least, random.nextDouble()));
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    RandomGenerator split() {
        return random.split();
    }
}
