package dev.croupier.coordinator.job;

import dev.croupier.coordinator.rpc.Reply;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import java.util.ArrayList;
import java.util.List;

/** A call with no network, which keeps what it is answered. */
class Answer<T> extends ServerCallStreamObserver<T> {
    final List<T> messages = new ArrayList<>();
    final Reply<T> reply = new Reply<>(this);
    Status.Code refusal;

    @Override
    public void onNext(T message) {
        messages.add(message);
    }

    @Override
    public void onError(Throwable error) {
        refusal = Status.fromThrowable(error).getCode();
    }

    @Override
    public boolean isReady() {
        return true;
    }

    @Override
    public boolean isCancelled() {
        return false;
    }

    @Override
    public void onCompleted() {}

    @Override
    public void setOnCancelHandler(Runnable handler) {}

    @Override
    public void setOnReadyHandler(Runnable handler) {}

    @Override
    public void setCompression(String compression) {}

    @Override
    public void disableAutoInboundFlowControl() {}

    @Override
    public void request(int count) {}

    @Override
    public void setMessageCompression(boolean enable) {}
}
