package dev.croupier.operator.leader;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Lets a write go to the API server only while the Lease is certainly ours. A leader that wakes from a long pause has
 * threads ready to act on what they last knew, and they could do so before the election's own thread finds out.
 */
final class Fence implements Interceptor {
    private final Duration term;
    private final LongSupplier nanoTime;
    private final Runnable stepDown;
    private volatile long openUntil;
    private volatile boolean closed;

    /**
     * Starts shut.
     *
     * @param term how long a renewal counts: less than another replica waits before it takes the Lease
     * @param stepDown ends the process when a write finds the term over. To refuse it is not enough: the client loses an
     *     exception that is thrown before a retry, and its caller would wait for ever, even once the Lease is renewed.
     */
    Fence(Duration term, LongSupplier nanoTime, Runnable stepDown) {
        this.stepDown = stepDown;
        this.term = term;
        this.nanoTime = nanoTime;
        openUntil = nanoTime.getAsLong();
    }

    /** Counts a new term from before the renewal is sent, since its answer may be long on the way. */
    void renew(Runnable renewal) {
        long sent = nanoTime.getAsLong();
        renewal.run();
        openUntil = sent + term.toNanos();
    }

    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        check(request.method());
    }

    void check(String method) {
        if (!method.equals("GET") && (closed || nanoTime.getAsLong() - openUntil >= 0)) {
            if (!closed) {
                stepDown.run();
            }
            throw new KubernetesClientException("this replica of the operator is not the leader");
        }
    }
}
