package dev.croupier.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.api.java.JavaSparkContext;

/** A job file in benchmarks/ or the text of a query, and the same work for the other peers. */
sealed interface BenchmarkJob {
    /** The job file's path in benchmarks/, less {@code .yaml}. That of a TPC query is in a folder that starts with tpc. */
    String name();

    String title();

    OutputKind output();

    /** The folders that it reads in the volume {@code tables}. */
    List<String> tables();

    /** The folder that it writes. */
    default Path outputIn(Path results) {
        return results.resolve(Path.of(name()).getFileName());
    }

    record Query(String name, String title, OutputKind output, String sparkSql, String duckDbSql)
            implements BenchmarkJob {
        Query(String name, String title, OutputKind output, String sql) {
            this(name, title, output, sql, sql);
        }

        /** Whether Croupier runs the text that DuckDB does, and no job file. */
        boolean isText() {
            return name.startsWith("tpc");
        }

        @Override
        public List<String> tables() {
            return (name.startsWith("tpcds") ? TpcdsData.TABLES : Datasets.TABLES)
                    .stream()
                            .filter(table -> Pattern.compile("\\b" + table + "\\b")
                                    .matcher(sparkSql)
                                    .find())
                            .toList();
        }
    }

    record Program(String name, String title, OutputKind output, List<String> tables, SparkProgram onSpark)
            implements BenchmarkJob {}

    interface SparkProgram {
        void run(JavaSparkContext context, Path tables, Path output);
    }
}
