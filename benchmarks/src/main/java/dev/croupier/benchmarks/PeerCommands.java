package dev.croupier.benchmarks;

import dev.croupier.benchmarks.BenchmarkJob.Program;
import dev.croupier.benchmarks.BenchmarkJob.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;

/** The commands that run a job on Croupier and on DuckDB, from one folder of tables into one of results. */
record PeerCommands(Path checkout, Path tables, Path results) {
    Command croupier(BenchmarkJob job, List<String> options) throws IOException {
        List<String> words =
                new ArrayList<>(List.of(checkout.resolve("croupier").toString()));
        if (job instanceof Query query && query.isText()) {
            words.addAll(List.of(
                    "sql",
                    "--tables=" + tables,
                    "--output=" + job.outputIn(results),
                    query.duckDbSql().strip()));
        } else {
            words.addAll(List.of(
                    "run",
                    checkout.resolve("benchmarks/" + job.name() + ".yaml").toString(),
                    "--volume=tables=" + tables,
                    "--volume=results=" + results));
        }
        if (job instanceof Program) {
            words.add("--jar=" + programJar());
        }
        words.addAll(options);
        return new Command(words);
    }

    /** With the very library that {@code ./croupier} has unpacked, so that neither pays to unpack it. */
    Command duckDb(Query query) throws IOException {
        List<String> statements = new ArrayList<>();
        statements.add("SET temp_directory = " + DuckDb.literal(results.resolve("spill")));
        for (String table : query.tables()) {
            Path folder = tables.resolve(table);
            statements.add("CREATE VIEW " + table + " AS FROM " + Datasets.inDuckDb(folder));
        }
        Path part = Files.createDirectories(query.outputIn(results))
                .resolve(query.output() == OutputKind.CSV ? "part-0.csv" : "part-0.parquet");
        statements.add("COPY (" + query.duckDbSql() + ") TO " + DuckDb.literal(part));
        Path home = checkout.resolve("cli/target/launcher");
        return Command.java(
                List.of("-Djava.library.path=" + home, "-cp", classes() + ":" + home.resolve("lib/*")),
                DuckDb.class,
                statements);
    }

    private Path programJar() throws IOException {
        Path jar = checkout.resolve("benchmarks/target/program.jar");
        int status = ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(
                        System.err,
                        System.err,
                        "cf",
                        jar.toString(),
                        "-C",
                        classes().toString(),
                        ".");
        if (status != 0) {
            throw new IOException("cannot make " + jar);
        }
        return jar;
    }

    private Path classes() {
        return checkout.resolve("benchmarks/target/classes");
    }
}
