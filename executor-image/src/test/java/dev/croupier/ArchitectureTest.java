package dev.croupier;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(Main.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void theShuffleKnowsBytesAndNeverRecords() {
        forbid("dev.croupier.shuffle..", "..lineage..", "..table..", "..storage..", "org.duckdb..");
    }

    @Test
    void anEngineReachesTheRuntimeOnlyThroughTheLineage() {
        for (String engine : new String[] {"table", "lineage", "storage", "commit"}) {
            forbid(
                    "dev.croupier." + engine + "..",
                    "..driver..",
                    "..executor..",
                    "dev.croupier.process..",
                    "io.grpc..");
        }
    }

    @Test
    void theExecutorKnowsNoEngine() {
        forbid("dev.croupier.executor..", "..table..", "..commit..", "org.duckdb..");
    }

    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.croupier.(*)..").should().beFreeOfCycles().check(CLASSES);
    }

    private static void forbid(String from, String... to) {
        noClasses()
                .that()
                .resideInAPackage(from)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(to)
                .check(CLASSES);
    }
}
