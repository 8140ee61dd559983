package dev.croupier.rdd;

import dev.croupier.api.Rdd;
import dev.croupier.rdd.records.DriverOnly;
import dev.croupier.rdd.records.JavaBytes;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A user's function, comparator or partitioner as it was when the program passed it. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Closure<F>(byte[] bytes, List<Capture> captures) implements Serializable {

    static <F> Closure<F> of(F function, Call call) {
        List<Object> setAside = new ArrayList<>();
        byte[] bytes = Calls.unchecked(() -> JavaBytes.write(
                Objects.requireNonNull(function, () -> call + " was given null"),
                part -> part instanceof Capture.Variable || !(part instanceof Serializable),
                setAside));
        List<Capture> captures = new ArrayList<>();
        for (Object part : setAside) {
            if (!(part instanceof Capture.Variable variable)) {
                throw call.refused(whyNot(part, function));
            }
            captures.add(variable.capture());
        }
        return new Closure<>(bytes, captures);
    }

    /** A copy of the task's own. */
    @SuppressWarnings("unchecked") // It is what was written.
    F open(Task task) {
        List<Object> variables =
                captures.stream().map(capture -> capture.bind(task)).toList();
        return (F) Calls.unchecked(() -> JavaBytes.read(bytes, task.userClasses(), variables));
    }

    @SuppressWarnings("ReferenceEquality")
    private static String whyNot(Object part, Object function) {
        if (part instanceof DriverOnly) {
            return "the function captures " + (part instanceof Rdd ? "a dataset" : "the JobContext")
                    + ", which only the driver can use. Join the datasets, or collect one and broadcast it";
        }
        Class<?> type = part.getClass();
        if (type.isHidden()) {
            return "a lambda of " + type.getNestHost().getName() + " is not Serializable. Cast it, as in"
                    + " (Comparator<T> & Serializable) (a, b) -> ..., or write a class that implements Serializable";
        }
        if (part == function) {
            return type.getName() + " is not Serializable";
        }
        return "the function cannot be serialized: it captures a " + type.getName() + ", which is not Serializable."
                + " Have it implement Serializable, broadcast it, or make it inside the function. A function that uses a field"
                + " or method of an object, as object::method does, captures all of it: copy the field to a local variable";
    }
}
