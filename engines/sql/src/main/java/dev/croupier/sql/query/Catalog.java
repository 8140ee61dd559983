package dev.croupier.sql.query;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.croupier.crd.CatalogSpec;
import dev.croupier.crd.FileFormat;
import dev.croupier.crd.TableSpec;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.planner.algebra.Relation;
import dev.croupier.planner.bind.QueryBinder;
import dev.croupier.planner.bind.QueryError;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that a step's SQL may use: earlier steps, the job's tables, quoted paths, and {@code input}. */
public final class Catalog {
    private static final String INPUT = "input";
    private static final int NAMES_SHOWN = 40;

    private final QueryBinder binder;
    private final Function<TableSpec, Relation> opener;

    /** Each gives a CTE. A table is opened when it is first asked for. */
    private final Map<String, Supplier<Relation>> names = new LinkedHashMap<>();

    /** The quoted paths that have been met, by the name that the binder knows them by. */
    private final Map<String, TableSpec> paths = new LinkedHashMap<>();

    /** The tables whose name is a path in its single quotes. */
    private final Map<String, TableSpec> standIns = new HashMap<>();

    private final Map<TableSpec, Relation> opened = new HashMap<>();
    private final Set<String> declared = new HashSet<>();
    private Optional<Supplier<Relation>> input = Optional.empty();

    private final List<CatalogSpec> catalogs;

    public Catalog(QueryBinder binder, List<CatalogSpec> catalogs, Function<TableSpec, Relation> opener) {
        this.catalogs = catalogs;
        this.binder = binder;
        this.opener = opener;
    }

    public QueryBinder binder() {
        return binder;
    }

    public void addTable(TableSpec table) {
        String name = requireNonNullElse(table.name(), "");
        if (name.startsWith("'")
                ? standIns.putIfAbsent(name, table) != null
                : names.putIfAbsent(name, () -> open(table)) != null) {
            throw JobFailure.invalidJob("two of spec.tables have the name " + name + ".");
        }
    }

    /** {@code rows} is called each time that a later step uses it. */
    public void addStep(String name, Supplier<Relation> rows) {
        if (names.putIfAbsent(name, rows) != null) {
            throw JobFailure.invalidJob("an earlier step or a table has that name.");
        }
    }

    /** Starts a step, which has the given input, and has used no name yet. */
    public void begin(Optional<Supplier<Relation>> stepsInput) {
        declared.forEach(binder::forget);
        declared.clear();
        input = stepsInput;
    }

    /** The step or the table of exactly this name, as {@code from} and {@code with} give it. */
    public Relation named(String name) {
        Supplier<Relation> rows = names.get(name);
        if (rows == null) {
            throw JobFailure.invalidJob("no step above it has the name " + name + "." + known());
        }
        return rows.get();
    }

    /** Runs something on the binder, and declares each table that it turns out to need. */
    public <T> T resolving(Supplier<T> work) {
        while (true) {
            try {
                return work.get();
            } catch (QueryError error) {
                String name = error.missingTable().orElseThrow(() -> error);
                if (!declare(name)) {
                    throw error.saying("there is no table or earlier step named " + name + "." + known()
                            + " A path is written in single quotes.");
                }
            }
        }
    }

    /**
     * The name to put in the place of a quoted path, or of a reader of it in a format. As in DuckDB, a table goes before
     * a path of the same spelling, but a reader always means the path.
     */
    String nameOfPath(String path, @Nullable FileFormat format) {
        if (format == null && !alike(path, names.keySet()).isEmpty()) {
            return path;
        }
        TableSpec table = standIns.getOrDefault(Sql.literal(path), TableSpec.of(path, path, null))
                .as(path, format);
        // DuckDB puts the name in those of unnamed columns, and ignores its case.
        return register(table, format == null ? path : Sql.literal(path));
    }

    /** The name to put in the place of a name with dots, if it starts with that of one of the job's catalogs. */
    Optional<String> nameOfTable(List<String> parts) {
        String whole = parts.stream()
                .map(part -> part.matches("\\w+") ? part : Sql.identifier(part))
                .collect(Collectors.joining("."));
        return parts.size() > 1
                        && catalogs.stream().anyMatch(catalog -> parts.get(0).equalsIgnoreCase(catalog.name()))
                ? Optional.of(register(TableSpec.inCatalog(whole), whole))
                : Optional.empty();
    }

    private String register(TableSpec table, String wanted) {
        String name = wanted;
        while (!table.equals(paths.get(name))
                && (Sql.fold(name).equals(INPUT) || !alike(name, all()).isEmpty())) {
            name += " ";
        }
        paths.put(name, table);
        return name;
    }

    /** Says whether the name, in any letter case, is known and had not been declared. */
    boolean declare(String name) {
        List<String> alike = alike(name, all());
        if (alike.size() > 1) {
            throw JobFailure.invalidJob(name + " may be any of " + String.join(", ", alike)
                    + ", since SQL ignores the case of letters. Rename one.");
        }
        Optional<Supplier<Relation>> rows = alike.isEmpty()
                ? input.filter(unused -> Sql.fold(name).equals(INPUT))
                : Optional.of(names.getOrDefault(alike.get(0), () -> open(requireNonNull(paths.get(alike.get(0))))));
        if (rows.isEmpty() || !declared.add(Sql.fold(name))) {
            return false;
        }
        binder.declare(name, rows.get().get());
        return true;
    }

    private List<String> all() {
        return Stream.concat(names.keySet().stream(), paths.keySet().stream()).toList();
    }

    private static List<String> alike(String name, Collection<String> known) {
        return known.stream()
                .filter(each -> Sql.fold(each).equals(Sql.fold(name)))
                .toList();
    }

    private Relation open(TableSpec table) {
        return opened.computeIfAbsent(table, opener);
    }

    private String known() {
        List<String> known = List.copyOf(names.keySet());
        return known.isEmpty()
                ? ""
                : " There are: "
                        + String.join(", ", known.stream().limit(NAMES_SHOWN).toList())
                        + (known.size() > NAMES_SHOWN ? " and more." : ".");
    }
}
