package dev.croupier.commit;

import dev.croupier.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Real storage that stops before one of its changes, counting each file of a move or a deletion as one. */
final class SteppedStorage {
    static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    private static final Set<String> CHANGES = Set.of("create", "move", "delete", "deleteFolder");

    private final Thread owner = Thread.currentThread();
    private Runnable action = () -> {};
    private int stepsLeft = Integer.MAX_VALUE;
    private volatile boolean frozen;
    private boolean killed;

    /** Runs {@code pause} after so many more changes. */
    void stopAfter(int steps, Runnable pause) {
        stepsLeft = steps;
        action = pause;
    }

    /** Fails the calls of other threads from now on, as if their process had stopped. */
    synchronized void freeze() {
        frozen = true;
    }

    /** After so many more changes, every call throws {@link Killed}: nothing of a killed process tidies up. */
    void killAfter(int steps) {
        freeze();
        stopAfter(steps, () -> {
            killed = true;
            throw new Killed();
        });
    }

    boolean stopped() {
        return stepsLeft < 0;
    }

    Storage over(Storage real) {
        return (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    try {
                        if (!Thread.currentThread().equals(owner)) {
                            synchronized (this) {
                                if (frozen) {
                                    throw new IllegalStateException("frozen");
                                }
                                return method.invoke(real, arguments);
                            }
                        }
                        if (killed) {
                            throw new Killed();
                        }
                        if (!CHANGES.contains(method.getName())) {
                            return method.invoke(real, arguments);
                        }
                        Object result = null;
                        for (Object piece : pieces(method.getName(), arguments[0])) {
                            if (stepsLeft-- == 0) {
                                freeze();
                                action.run();
                            }
                            arguments[0] = piece;
                            result = method.invoke(real, arguments);
                        }
                        return result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private static List<?> pieces(String method, Object argument) {
        return switch (method) {
            case "move" ->
                ((Map<?, ?>) argument)
                        .entrySet().stream()
                                .map(move -> Map.of(move.getKey(), move.getValue()))
                                .toList();
            case "delete" -> ((List<?>) argument).stream().map(List::of).toList();
            default -> List.of(argument);
        };
    }
}
