package org.casino;

import dev.croupier.api.JobContext;
import dev.croupier.api.Pair;
import dev.croupier.api.PairRdd;
import dev.croupier.api.Program;
import dev.croupier.api.Rdd;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The tests compile this into a jar, so that none of it is on their own class path. */
public final class Programs {
    enum Suit {
        HEARTS,
        SPADES
    }

    record Card(Suit suit, int rank) {}

    public static final class Echo implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            System.out.println(args);
        }
    }

    /** Never ends by itself. */
    public static final class Saves implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            for (int save = 0; ; save++) {
                context.parallelize(List.of("row"), 1).saveAsTextFile("data/saves/" + save);
            }
        }
    }

    public static final class Logs implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            boolean hasHandler = java.util.logging.Logger.getLogger("").getHandlers().length > 0;
            System.out.println(
                    hasHandler + " " + !"off".equals(System.getProperty("org.slf4j.simpleLogger.defaultLogLevel")));
        }
    }

    /** Says which of the classes in its arguments the driver and a task can see. */
    public static final class Looks implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            System.out.println("driver " + visible(args));
            System.out.println("task "
                    + context.parallelize(List.of(1), 1)
                            .map(n -> visible(args))
                            .collect()
                            .get(0));
            System.out.println(context.parallelize(List.of(new Card(Suit.SPADES, 1)))
                    .repartition(2)
                    .collect());
        }

        private static List<String> visible(List<String> names) {
            List<String> visible = new ArrayList<>();
            for (String name : names) {
                try {
                    Class.forName(name, false, Thread.currentThread().getContextClassLoader());
                    Class.forName(name);
                    visible.add(name);
                } catch (ClassNotFoundException e) {
                    // It stays off the list.
                }
            }
            return visible;
        }
    }

    public static final class Fails implements Program {
        @Override
        public void run(JobContext context, List<String> args) throws Exception {
            Rdd<Integer> numbers = context.parallelize(List.of(1, 2), 2);
            switch (args.get(0)) {
                case "run" -> Integer.parseInt("ace"); // line: run
                case "task" -> numbers.map(n -> n / (n - 1)).collect(); // line: task
                case "library" -> new Absent().deal(); // line: library
                case "library-in-task" -> numbers.map(n -> new Absent().deal()).count(); // line: library-in-task
                case "exit" -> System.exit(3);
                case "exit-in-task" -> numbers.foreachPartition(records -> System.exit(0));
                case "exit-as-function" -> numbers.foreach(System::exit);
                case "rebuilt" -> {
                    Files.write(Path.of(args.get(1)), new byte[] {1});
                    numbers.map(n -> n).count();
                }
                default -> {}
            }
            System.out.println("went on");
        }
    }

    /** Three JVMs, each with other identity hash codes, emit the same keys. The argument is a folder to meet in. */
    public static final class Keys implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            PairRdd<Object, Integer> ones = context.parallelize(List.of(1, 2, 3), 3)
                    .flatMapToPair(n -> {
                        meet(Path.of(args.get(0)));
                        Stream.generate(Object::new).limit(n * 1009L).forEach(Object::hashCode);
                        List<Pair<Object, Integer>> pairs = new ArrayList<>();
                        for (int i = 0; i < 100; i++) {
                            for (Suit suit : Suit.values()) {
                                byte[] bytes = {(byte) suit.ordinal()};
                                Stream.of(suit, bytes, new Card(suit, 1), Pair.of("nested", bytes.clone()))
                                        .forEach(key -> pairs.add(Pair.of(key, 1)));
                            }
                        }
                        return pairs.iterator();
                    });
            ones.reduceByKey(Integer::sum, 7)
                    .collect()
                    .forEach(sum -> System.out.println(name(sum.key()) + " " + sum.value()));
        }

        private static String name(Object key) {
            return key instanceof byte[] bytes
                    ? Arrays.toString(bytes)
                    : key instanceof Pair<?, ?> pair ? pair.key() + name(pair.value()) : key.toString();
        }

        private static void meet(Path folder) throws Exception {
            Files.writeString(
                    folder.resolve(Long.toString(ProcessHandle.current().pid())), "");
            while (folder.toFile().list().length < 3) {
                Thread.sleep(20);
            }
        }
    }

    /** Shuffles at one call site, with another captured value each time. */
    public static final class Loop implements Program {
        @Override
        public void run(JobContext context, List<String> args) {
            Rdd<Integer> numbers = context.parallelize(List.of(1, 2, 3, 4), 2);
            for (int step : List.of(0, 10, 20, 10)) {
                PairRdd<Integer, Integer> sums =
                        numbers.mapToPair(n -> Pair.of(n % 2, n + step)).reduceByKey(Integer::sum, 2);
                System.out.println(sums.count() + " " + new TreeMap<>(sums.collectAsMap()));
            }
        }
    }

    public static final class NoProgram {
        public static void main(String[] args) {}
    }

    public abstract static class Unfinished implements Program {}

    public record Demanding(int stake) implements Program {
        @Override
        public void run(JobContext context, List<String> args) {}
    }

    public static final class Stillborn implements Program {
        public Stillborn() {
            throw new IllegalStateException("no chips"); // line: constructor
        }

        @Override
        public void run(JobContext context, List<String> args) {}
    }

    /** Its class file is given a version from the future. */
    public static final class TooNew implements Program {
        @Override
        public void run(JobContext context, List<String> args) {}
    }

    /** Is left out of the jar. */
    static final class Absent {
        int deal() {
            return 1;
        }
    }
}
