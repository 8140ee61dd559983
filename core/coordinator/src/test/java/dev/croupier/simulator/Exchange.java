package dev.croupier.simulator;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;

/** One try of a call, as the coordinator's endpoint sees it. Every answer in a simulation fits in one message. */
final class Exchange<R> extends ServerCallStreamObserver<R> {
    private final Call<R> call;
    private final OperatorModel operator;
    private boolean heeded;
    private boolean cancelled;
    private Runnable onCancel = () -> {};
    private R answer;

    private Exchange(Call<R> call, OperatorModel operator) {
        this.call = call;
        this.operator = operator;
    }

    static <R> Exchange<R> open(Call<R> call, OperatorModel operator) {
        Exchange<R> exchange = new Exchange<>(call, operator);
        exchange.heeded = true;
        call.caller.exchanges.add(exchange);
        operator.exchanges.add(exchange);
        return exchange;
    }

    /** One whose caller has stopped listening. */
    static <R> Exchange<R> unheeded(Call<R> call, OperatorModel operator) {
        return new Exchange<>(call, operator);
    }

    /** Breaks the connection. Each end learns of it in its own time. */
    void sever() {
        if (release()) {
            call.retry();
            hangUp();
        }
    }

    void hangUp() {
        operator.after(operator.world.faults.timeToNotice(), () -> {
            cancelled = true;
            onCancel.run();
        });
    }

    @Override
    public void onNext(R message) {
        answer = message;
    }

    @Override
    public void onCompleted() {
        call.answered(operator, answer);
        reply(Status.Code.OK);
    }

    @Override
    public void onError(Throwable refusal) {
        reply(Status.fromThrowable(refusal).getCode());
    }

    private void reply(Status.Code code) {
        if (!release()) {
            return;
        }
        Faults faults = operator.world.faults;
        if (faults.garbles(Mark.REPLY_LOST)) {
            call.caller.say(() -> "misses a reply");
            call.retry();
        } else {
            call.caller.after(faults.latency(), () -> call.arrive(code, answer));
        }
    }

    private boolean release() {
        boolean wasHeeded = heeded;
        heeded = false;
        call.caller.exchanges.remove(this);
        operator.exchanges.remove(this);
        return wasHeeded;
    }

    @Override
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public void setOnCancelHandler(Runnable handler) {
        onCancel = handler;
        if (cancelled) {
            hangUp();
        }
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public void setOnReadyHandler(Runnable handler) {}

    @Override
    public void setCompression(String compression) {}

    @Override
    public void setMessageCompression(boolean enable) {}

    @Override
    public void disableAutoInboundFlowControl() {}

    @Override
    public void request(int count) {}
}
