package dev.croupier.coordinator.pods;

import java.util.HashSet;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Names a job's pods and volumes. At random, so that a restarted operator never takes an old pod for a new one. */
public final class Ids {
    /** Kubernetes' own choice for generated names: no vowels, so no words. */
    private static final String LETTERS = "bcdfghjklmnpqrstvwxz2456789";

    private static final int LENGTH = 5;

    private final RandomGenerator random;
    private final Set<String> used = new HashSet<>();

    public Ids(RandomGenerator random) {
        this.random = random;
    }

    public String next(String kind) {
        while (true) {
            StringBuilder id = new StringBuilder(kind).append('-');
            random.ints(LENGTH, 0, LETTERS.length()).forEach(letter -> id.append(LETTERS.charAt(letter)));
            if (used.add(id.toString())) {
                return id.toString();
            }
        }
    }
}
