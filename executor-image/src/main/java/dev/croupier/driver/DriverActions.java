package dev.croupier.driver;

import dev.croupier.lineage.Actions;
import dev.croupier.program.ProgramLoader;

/** The actions of a job's driver, whose tasks run in other processes. */
public interface DriverActions extends Actions {
    /** From now on, tasks run with this loader's jars as their context class loader. */
    void share(ProgramLoader loader);
}
