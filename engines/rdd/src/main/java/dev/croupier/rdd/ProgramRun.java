package dev.croupier.rdd;

import dev.croupier.crd.Limits;
import dev.croupier.lineage.Actions;
import dev.croupier.lineage.JobEnvironment;
import dev.croupier.rdd.records.Codec;
import dev.croupier.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** What the datasets of one run of a program share. */
final class ProgramRun {
    private final JobEnvironment environment;
    private final Actions actions;
    private final ClassLoader userClasses;
    private final String jars;
    private final MapSideCombining combining;
    private final AtomicInteger datasets = new AtomicInteger();
    private final Accumulators accumulators = new Accumulators();
    private final List<Location> inputs = new ArrayList<>();
    private final List<Location> outputs = new ArrayList<>();

    ProgramRun(
            JobEnvironment environment,
            Actions actions,
            ClassLoader userClasses,
            String jars,
            MapSideCombining combining) {
        this.combining = combining;
        this.environment = environment;
        this.actions = actions;
        this.userClasses = userClasses;
        this.jars = jars;
    }

    /** The call that the program is making now. */
    Call call(String method) {
        return new Call(this, method, UserFaults.callSite());
    }

    JobEnvironment environment() {
        return environment;
    }

    Actions actions() {
        return actions;
    }

    String jars() {
        return jars;
    }

    MapSideCombining combining() {
        return combining;
    }

    Accumulators accumulators() {
        return accumulators;
    }

    Codec newCodec() {
        return new Codec(userClasses);
    }

    int nextDatasetNumber() {
        return datasets.getAndIncrement();
    }

    int defaultPartitions() {
        return Math.min(Math.max(1, environment.taskSlots()), Limits.MAX_PARTITIONS);
    }

    synchronized void noteInput(Location input) {
        inputs.add(input);
    }

    /** Refuses a place that the job has used: a driver that ran the program again would find it changed. */
    synchronized void claimOutput(Location output) {
        inputs.forEach(input -> environment.storages().checkNotRead(output, input));
        outputs.forEach(other -> environment.storages().checkApart(output, other));
        outputs.add(output);
    }
}
