package dev.croupier.commit;

import dev.croupier.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Real storage that stops before one of its changes, counting each file of a move or a deletion as one. */
final class SteppedStorage {
    private static final Set<String> CHANGES = Set.of("create", "move", "delete", "deleteFolder", "deleteEmptyFolders");

    private final Storage real;
    private final Runnable action;
    private int stepsLeft;

    SteppedStorage(Storage real, int step, Runnable action) {
        this.real = real;
        this.stepsLeft = step;
        this.action = action;
    }

    boolean stopped() {
        return stepsLeft < 0;
    }

    Storage storage() {
        return (Storage) Proxy.newProxyInstance(
                Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, arguments) -> {
                    try {
                        if (!CHANGES.contains(method.getName())) {
                            return method.invoke(real, arguments);
                        }
                        Object result = null;
                        for (Object piece : pieces(method.getName(), arguments[0])) {
                            if (stepsLeft-- == 0) {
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
