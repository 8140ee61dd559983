package dev.croupier.lineage;

/** The actions of a job's driver, whose tasks run in other processes. */
public interface DriverActions extends Actions {

    /** From now on, tasks run with these classes as their context class loader. {@code loader} has them here. */
    void share(UserClasses classes, ClassLoader loader);
}
