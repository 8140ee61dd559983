package dev.croupier.storage;

import java.util.ArrayList;
import java.util.List;

/** The places that a job reads and writes. Any thread may use it. */
public final class Footprint {
    private final List<Location> inputs = new ArrayList<>();
    private final List<Location> outputs = new ArrayList<>();

    public synchronized void read(Location input) {
        inputs.add(input);
    }

    /** Refuses a place that the job has used: a driver that ran it again would find that changed. */
    public synchronized void write(Location output, Storages storages) {
        inputs.forEach(input -> storages.checkNotRead(output, input));
        outputs.forEach(other -> storages.checkApart(output, other));
        outputs.add(output);
    }

    public synchronized List<Location> outputs() {
        return List.copyOf(outputs);
    }
}
