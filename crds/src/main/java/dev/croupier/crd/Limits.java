package dev.croupier.crd;

/** The bounds on a job. The API server needs them to price the CRD's rules, and all lie above real use. */
public final class Limits {
    public static final int MAX_STEPS = 200;
    public static final int MAX_TABLES = 1_000;
    public static final int MAX_PARTITIONS = 10_000;
    public static final int MAX_VOLUMES = 32;
    public static final int MAX_EXECUTORS = 1_000;
    public static final int MAX_EXECUTOR_CORES = 256;
    public static final int MAX_TASK_ATTEMPTS = 100;
    public static final int MAX_LIST_ITEMS = 10_000;
    public static final int MAX_SQL_LENGTH = 262_144;
    public static final int MAX_PATH_LENGTH = 4_096;
    public static final int MAX_NAME_LENGTH = 128;

    /** The longest name that Kubernetes gives an object. */
    public static final int MAX_OBJECT_NAME_LENGTH = 253;

    /** A job's name is the value of a label on its pods. */
    public static final int MAX_JOB_NAME_LENGTH = 63;

    private Limits() {}

    public static final int MAX_CATALOGS = 16;
}
