package dev.croupier.rdd;

import dev.croupier.api.Rdd;

/** A dataset whose records need not be pairs. */
final class RddHandle<T> extends Handle<T, Rdd<T>> {
    RddHandle(ProgramRun job, Node<T> node) {
        super(job, node);
    }

    @Override
    Rdd<T> alike(Node<T> made) {
        return rdd(made);
    }
}
