package dev.croupier.benchmarks;

/** A part of the benchmarks that can run alone. All the ratios of its result come from one call. */
interface Section {
    /** Names it on the command line, and in the markers {@code <!-- NAME -->} and {@code <!-- /NAME -->} of the page. */
    String name();

    /** Throws if a peer fails or gives a wrong answer. Progress goes to standard error. */
    Result measure(Settings settings) throws Exception;

    /** Such a section runs only when it is named. */
    default boolean needsCluster() {
        return false;
    }
}
