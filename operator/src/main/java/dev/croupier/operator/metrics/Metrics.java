package dev.croupier.operator.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;

/** The operator's meters. None has a job's name as a label, so that their number does not grow with every job. */
public final class Metrics {
    private static final Duration[] JOB_DURATIONS = LongStream.of(10, 30, 60, 300, 900, 3_600, 14_400, 86_400)
            .mapToObj(Duration::ofSeconds)
            .toArray(Duration[]::new);

    private record Level(String name, Tags tags) {}

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Level, AtomicLong> levels = new ConcurrentHashMap<>();

    public Metrics() {
        new JvmMemoryMetrics().bindTo(registry);
        new JvmThreadMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    public void showLeadership(BooleanSupplier leading) {
        Gauge.builder("croupier.leader", () -> leading.getAsBoolean() ? 1 : 0).register(registry);
    }

    /** Begins to follow a job that has been opened in the coordinator. */
    public JobObserver follow(String namespace, String name) {
        return new JobObserver(this, namespace, name);
    }

    /** Answers Prometheus. */
    public void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] text = scrape().getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
            exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, text.length);
            exchange.getResponseBody().write(text);
        }
    }

    String scrape() {
        return registry.scrape();
    }

    void count(String name, Tags tags, long more) {
        registry.counter(name, tags).increment((double) more);
    }

    /** Moves a gauge that is the sum over several jobs. */
    void move(String name, Tags tags, long change) {
        levels.computeIfAbsent(new Level(name, tags), unused -> {
                    AtomicLong level = new AtomicLong();
                    Gauge.builder(name, level::get).tags(tags).register(registry);
                    return level;
                })
                .addAndGet(change);
    }

    Timer jobDuration(Tags tags) {
        return Timer.builder("croupier.job.duration")
                .tags(tags)
                .serviceLevelObjectives(JOB_DURATIONS)
                .register(registry);
    }
}
