package dev.croupier.coordinator;

import dev.croupier.protocol.Transport;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Long polls that wait for the same thing, oldest first. */
final class Polls<T> {
    private record Poll<T>(Reply<T> reply, Instant deadline) {}

    private final Deque<Poll<T>> polls = new ArrayDeque<>();

    void add(Reply<T> reply, Instant now) {
        polls.add(new Poll<>(reply, now.plus(Transport.POLL_TIME)));
    }

    boolean anyWaiting() {
        while (!polls.isEmpty() && !polls.element().reply().isOpen()) {
            polls.remove();
        }
        return !polls.isEmpty();
    }

    void answerOldest(T answer) {
        polls.remove().reply().send(answer);
    }

    void answerAll(T answer) {
        while (!polls.isEmpty()) {
            answerOldest(answer);
        }
    }

    void expire(T nothingYet, Instant now) {
        while (!polls.isEmpty() && now.isAfter(polls.element().deadline())) {
            answerOldest(nothingYet);
        }
    }
}
