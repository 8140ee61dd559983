package dev.croupier.program;

import dev.croupier.api.JobContext;
import dev.croupier.api.Program;
import dev.croupier.failure.JobFailure;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The class that {@code program.className} names, found fit to run. */
public final class ProgramClass {
    private static final Pattern CLASS_VERSION = Pattern.compile("class file version (\\d+)");

    /** A class file's major version is its Java release plus this. */
    private static final int VERSION_OFFSET = 44;

    private static final int MOST_CAUSES = 10;

    private final Constructor<? extends Program> constructor;
    private final ProgramLoader loader;

    private ProgramClass(Constructor<? extends Program> constructor, ProgramLoader loader) {
        this.constructor = constructor;
        this.loader = loader;
    }

    /** Runs none of the program's code. A class that cannot be run fails as {@code InvalidJob}. */
    public static ProgramClass find(String name, ProgramLoader loader) {
        try {
            Class<?> type = Class.forName(name, false, loader);
            if (!Program.class.isAssignableFrom(type)) {
                throw refusal(name + " does not implement " + Program.class.getName()
                        + ". A program has run(JobContext, List<String>) in place of main");
            }
            if (Modifier.isAbstract(type.getModifiers())) {
                throw refusal(name + " is abstract. Name a class that can be made");
            }
            Constructor<? extends Program> constructor =
                    type.asSubclass(Program.class).getDeclaredConstructor();
            constructor.setAccessible(true);
            return new ProgramClass(constructor, loader);
        } catch (ClassNotFoundException e) {
            throw refusal("there is no class " + name + " in " + loader.classPath() + hint(name, loader));
        } catch (NoSuchMethodException e) {
            throw refusal(name + " has no constructor without parameters. A nested class must also be static");
        } catch (LinkageError e) {
            throw refusal(name + " cannot be loaded: " + explain(e));
        }
    }

    /** Makes the program and runs it, with its jars as the context class loader. {@code System.exit(0)} is a return. */
    public void run(JobContext context, List<String> args) {
        Throwable thrown;
        try (ContextLoader unused = ContextLoader.use(loader)) {
            constructor.newInstance().run(context, args);
            return;
        } catch (InvocationTargetException | ExceptionInInitializerError e) {
            thrown = e.getCause() == null ? e : e.getCause();
        } catch (Throwable e) {
            thrown = e;
        }
        if (!(thrown instanceof Exit exit && exit.status() == 0)) {
            throw new ProgramThrew(describe(thrown), thrown);
        }
    }

    @Override
    public String toString() {
        return constructor.getDeclaringClass().getName();
    }

    /** What an exception says, and for one about a class, what to do about it. */
    public static String explain(Throwable thrown) {
        String message = String.valueOf(thrown.getMessage());
        Matcher version = CLASS_VERSION.matcher(message);
        if (thrown instanceof UnsupportedClassVersionError && version.find()) {
            int running = Runtime.version().feature();
            return message.split(" ", 2)[0].replace('/', '.') + " was compiled for Java "
                    + (Integer.parseInt(version.group(1)) - VERSION_OFFSET) + ", but this is Java " + running
                    + ". Compile it with --release " + running;
        }
        if (thrown instanceof NoClassDefFoundError && thrown.getCause() instanceof ClassNotFoundException) {
            return "the class " + message.replace('/', '.') + " is in none of the jars. A program sees only its own"
                    + " jars, the API and the JDK: add the library to program.jars";
        }
        return thrown.toString();
    }

    private String describe(Throwable thrown) {
        Throwable root = Stream.iterate(thrown, cause -> cause != null, Throwable::getCause)
                .limit(thrown instanceof NoClassDefFoundError ? 1 : MOST_CAUSES)
                .reduce(thrown, (outer, inner) -> inner);
        String text = explain(thrown);
        return line(thrown).map(place -> place + ": ").orElse("")
                + text
                + (text.contains(explain(root)) ? "" : ", caused by " + explain(root));
    }

    /** The innermost line of the program's own packages, or else of the libraries in its jars. */
    private Optional<String> line(Throwable thrown) {
        List<StackTraceElement> frames = Stream.of(thrown.getStackTrace())
                .filter(frame -> loader.hasDefined(frame.getClassName()))
                .toList();
        String domain = domain(constructor.getDeclaringClass().getName());
        return frames.stream()
                .filter(frame -> domain(frame.getClassName()).equals(domain))
                .findFirst()
                .or(() -> frames.stream().findFirst())
                .map(frame -> frame.getFileName() == null || frame.getLineNumber() < 0
                        ? frame.getClassName() + "." + frame.getMethodName()
                        : frame.getFileName() + ":" + frame.getLineNumber());
    }

    /** The first two names of a class's package, such as {@code com.example.}. */
    private static String domain(String className) {
        return className.replaceFirst("^((?:[^.]+\\.){0,2}).*", "$1");
    }

    private static String hint(String name, ProgramLoader loader) {
        String simple = simpleName(name.strip().replaceFirst("\\.(class|java)$", ""));
        return loader.classNames()
                .filter(other -> simpleName(other).equalsIgnoreCase(simple))
                .findFirst()
                .map(other -> ". Did you mean " + other + "?")
                .orElse("");
    }

    private static String simpleName(String name) {
        return name.replaceFirst(".*[./$]", "");
    }

    private static JobFailure refusal(String cause) {
        return JobFailure.invalidJob("program.className: " + cause);
    }
}
