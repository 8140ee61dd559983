package dev.croupier.simulator;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A pod's call to the coordinator. As in the real pods, it is repeated until it is answered or refused. */
final class Call<R> {
    /** Hands one request to an endpoint. */
    interface Request<R> {
        void deliver(OperatorModel operator, StreamObserver<R> reply);
    }

    final Actor caller;
    private final Supplier<Request<R>> requests;
    private BiConsumer<OperatorModel, R> witness = (operator, reply) -> {};
    private Consumer<Status.Code> onRefusal;
    private Consumer<R> onAnswer;
    private Runnable onBreak = this::attempt;
    private Exchange<R> latest;
    private boolean cancelled;

    /** @param requests asked before each try */
    Call(Actor caller, Supplier<Request<R>> requests) {
        this.caller = caller;
        this.requests = requests;
        onRefusal = code -> {
            throw new Violation(caller.name + " was refused with " + code);
        };
    }

    Call(Actor caller, Request<R> request) {
        this(caller, () -> request);
    }

    /** Shows each answer to an oracle at the moment it is given, whether or not it arrives. */
    Call<R> witnessedBy(BiConsumer<OperatorModel, R> oracle) {
        witness = oracle;
        return this;
    }

    Call<R> onRefusal(Consumer<Status.Code> handler) {
        onRefusal = handler;
        return this;
    }

    /** Has it tried only once. */
    Call<R> onBreak(Runnable handler) {
        onBreak = handler;
        return this;
    }

    Call<R> send(Consumer<R> handler) {
        onAnswer = handler;
        attempt();
        return this;
    }

    /** An answer that is on its way still arrives. */
    void cancel() {
        cancelled = true;
        if (latest != null) {
            latest.sever();
        }
    }

    void retry() {
        caller.after(caller.world.dice.between(200, 3_000), onBreak);
    }

    void answered(OperatorModel operator, R answer) {
        witness.accept(operator, answer);
    }

    void arrive(Status.Code code, R answer) {
        switch (code) {
            case OK -> onAnswer.accept(answer);
            case UNAVAILABLE, ABORTED -> retry();
            default -> onRefusal.accept(code);
        }
    }

    private void attempt() {
        if (cancelled) {
            return;
        }
        World world = caller.world;
        OperatorModel operator = world.operator;
        if (!operator.isAlive() || caller.isCutOff() || world.faults.garbles(Mark.REQUEST_LOST)) {
            retry();
            return;
        }
        Request<R> request = requests.get();
        if (world.faults.garbles(Mark.REQUEST_REPEATED_LATE)) {
            Exchange<R> echo = Exchange.unheeded(this, operator);
            operator.after(world.dice.delay(10, 40_000), () -> {
                request.deliver(operator, echo);
                echo.hangUp();
            });
        }
        Exchange<R> exchange = Exchange.open(this, operator);
        latest = exchange;
        operator.after(world.faults.latency(), () -> request.deliver(operator, exchange));
    }
}
