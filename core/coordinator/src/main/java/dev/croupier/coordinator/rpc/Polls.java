package dev.croupier.coordinator.rpc;

import dev.croupier.protocol.Transport;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Long polls that wait for the same thing, oldest first. */
public final class Polls<T> {
    private record Poll<T>(Reply<T> reply, Instant deadline) {}

    private final Deque<Poll<T>> polls = new ArrayDeque<>();

    public void add(Reply<T> reply, Instant now) {
        polls.add(new Poll<>(reply, now.plus(Transport.POLL_TIME)));
    }

    public boolean anyWaiting() {
        while (!polls.isEmpty() && !polls.element().reply().isOpen()) {
            polls.remove();
        }
        return !polls.isEmpty();
    }

    public void answerOldest(T answer) {
        polls.remove().reply().send(answer);
    }

    public void answerAll(T answer) {
        while (!polls.isEmpty()) {
            answerOldest(answer);
        }
    }

    public void expire(T nothingYet, Instant now) {
        while (!polls.isEmpty() && now.isAfter(polls.element().deadline())) {
            answerOldest(nothingYet);
        }
    }
}
