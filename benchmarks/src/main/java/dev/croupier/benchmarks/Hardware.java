package dev.croupier.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The hardware that figures come from. */
final class Hardware {
    private Hardware() {}

    static long memoryBytes() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    static String describe() throws IOException {
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        Path processors = Path.of("/proc/cpuinfo");
        List<String> lines = Files.exists(processors) ? Files.readAllLines(processors) : List.of();
        String model = lines.stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.substring(line.indexOf(':') + 1).strip())
                .findFirst()
                .orElse(system.getArch());
        return "%s cores (%s), %s GiB of memory and JDK %s"
                .formatted(
                        system.getAvailableProcessors(),
                        model,
                        memoryBytes() >> 30,
                        Runtime.version().feature());
    }
}
