package dev.croupier.cli.query;

import dev.croupier.cli.jobfile.JobFile;
import dev.croupier.crd.FileFormat;
import dev.croupier.crd.JobVolume;
import dev.croupier.crd.OutputMode;
import dev.croupier.crd.ShuffleJobSpec;
import dev.croupier.crd.Step;
import dev.croupier.crd.TableSpec;
import dev.croupier.crd.WriteStep;
import dev.croupier.duckdb.Sql;
import dev.croupier.failure.JobFailure;
import dev.croupier.sql.query.SqlStep;
import dev.croupier.storage.Parameters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the job that runs one query over folders of this machine. */
public final class QueryJob {
    private static final String NAME = "query";
    private static final Pattern VOLUME_NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,38}[a-z0-9])?");
    private static final Pattern GLOB = Pattern.compile(".*[*?\\[{].*");

    private final Map<String, String> parameters;
    private final Map<String, Path> volumes = new LinkedHashMap<>();
    private final Map<String, TableSpec> tables = new LinkedHashMap<>();
    private final List<Step> steps = new ArrayList<>();

    /** A path in the query is one of this machine. */
    public QueryJob(String query, Map<String, String> parameters) {
        this.parameters = parameters;
        steps.add(Step.ofSql(query));
        SqlStep.paths(query).forEach(this::addPath);
    }

    /** The folder of each volume. */
    public Map<String, Path> volumes() {
        return volumes;
    }

    /** Says which folder each volume is that a text has a path on. */
    public List<String> volumesIn(String text) {
        return volumes.entrySet().stream()
                .filter(volume -> text.contains(volume.getKey() + "/"))
                .map(volume ->
                        volume.getKey() + "/ is " + volume.getValue().toString().replaceAll("\\p{Cc}|\\R", "?"))
                .toList();
    }

    /** Each folder in it is a table, and so is each file, by its name up to the first dot. */
    public void addTables(Path folder) throws IOException {
        if (folder.toString().isEmpty() || !Files.isDirectory(folder)) {
            throw JobFailure.invalidJob(
                    "--tables: there is no folder " + folder + ". For a bucket, put quoted paths in the query.");
        }
        String volume = volume("tables", folder);
        Map<String, List<String>> byName = new TreeMap<>();
        try (Stream<Path> entries = Files.list(folder)) {
            entries.sorted().forEach(entry -> {
                String file = String.valueOf(entry.getFileName());
                String name = Files.isDirectory(entry) ? file : file.replaceFirst("(?s)\\..*", "");
                if (!file.startsWith(".") && !file.startsWith("_")) {
                    byName.computeIfAbsent(Sql.fold(name), unused -> new ArrayList<>())
                            .add(file);
                }
            });
        }
        // Where two would have one name, each keeps its whole own.
        byName.forEach((name, files) -> files.forEach(file ->
                addTable(files.size() == 1 ? file.substring(0, name.length()) : file, volume + "/" + literal(file))));
    }

    public void show(int rows) {
        steps.add(Step.ofShow(rows));
    }

    /** Takes a folder of this machine, or one in a bucket. */
    public void write(String path, FileFormat format, @Nullable OutputMode mode) {
        String target = path.contains("://") ? path : onAVolume(path);
        steps.add(Step.ofWrite(new WriteStep(target, null, format, mode, null, null, null, null, null, null)));
    }

    /** The resource. Each volume is the claim of its name. */
    public Map<String, Object> resource() {
        Map<String, Object> spec = new LinkedHashMap<>();
        spec.put("parameters", parameters);
        spec.put("volumes", claims());
        spec.put("tables", List.copyOf(tables.values()));
        spec.values().removeIf(value -> value.equals(List.of()) || value.equals(Map.of()));
        spec.put("steps", steps);
        Map<String, Object> resource = new LinkedHashMap<>();
        resource.put("apiVersion", JobFile.API_VERSION);
        resource.put("kind", JobFile.KIND);
        resource.put("metadata", Map.of("name", NAME));
        resource.put("spec", spec);
        return resource;
    }

    public JobFile file() {
        return new JobFile(
                NAME, ShuffleJobSpec.of(steps, List.copyOf(tables.values()), parameters, claims()), Map.of());
    }

    private List<JobVolume> claims() {
        return volumes.keySet().stream()
                .map(name -> new JobVolume(name, name, null, null, null, null))
                .toList();
    }

    private String onAVolume(String output) {
        Path folder = Path.of(output).toAbsolutePath().normalize();
        Path parent = folder.getParent();
        while (parent != null && !Files.isDirectory(parent)) {
            parent = parent.getParent();
        }
        if (output.isEmpty() || parent == null) {
            throw JobFailure.invalidJob("--output must name a folder of its own");
        }
        return volume("output", parent) + "/"
                + literal(parent.relativize(folder).toString());
    }

    /** A path that starts with a folder here is a path on the volume of that name. Any other gets a table to stand for it. */
    private void addPath(String written) {
        String text = new Parameters(parameters).inReadPath(written);
        if (!text.matches("[^\\p{Cc}]+") || text.contains("://")) {
            return;
        }
        Path path = Path.of(text);
        if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
            throw JobFailure.invalidJob(
                    text + " is a pipe or a device, and tasks read files. Save its rows to one first.");
        }
        Path folder = Path.of(path.isAbsolute() ? "/" : "");
        int fixed = 0;
        while (fixed < path.getNameCount() - 1
                && !GLOB.matcher(path.getName(fixed).toString()).matches()
                && Files.isDirectory(folder.resolve(path.getName(fixed)))) {
            folder = folder.resolve(path.getName(fixed++));
        }
        String first = fixed > 0 && !path.isAbsolute() ? path.getName(0).toString() : "";
        if (VOLUME_NAME.matcher(first).matches()
                && !text.contains("..")
                && volume(first, Path.of(first)).equals(first)) {
            return;
        }
        if (path.getNameCount() > 0) {
            addTable(
                    Sql.literal(written),
                    volume("files", folder) + "/"
                            + literal(path.subpath(fixed, path.getNameCount()).toString()));
        }
    }

    private void addTable(String name, String path) {
        tables.putIfAbsent(name, TableSpec.of(name, path, null));
    }

    /** The volume for a folder: the one of this name, with a number if that is taken. */
    private String volume(String name, Path folder) {
        Path absolute = folder.toAbsolutePath().normalize();
        String free = name;
        for (int number = 2; !volumes.computeIfAbsent(free, unused -> absolute).equals(absolute); number++) {
            free = name + "-" + number;
        }
        return free;
    }

    private static String literal(String name) {
        return name.replace("${", "$${");
    }
}
