package dev.croupier.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.croupier.files.Specs;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Maven cannot see: the order of the packages within each module. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.croupier");

    @Test
    void anEngineReachesTheRuntimeOnlyThroughTheLineage() {
        for (String engine : List.of("sql", "files", "tables", "rdd", "lineage")) {
            forbid(
                    "dev.croupier." + engine + "..",
                    "..driver..",
                    "..executor..",
                    "..scheduler..",
                    "..coordinator..",
                    "io.grpc..");
        }
    }

    @Test
    void theExecutorPublishesNothing() {
        forbid("dev.croupier.executor..", "..commit..");
    }

    @Test
    void theConnectorsTranslateTheResourceInOnePlace() {
        noClasses()
                .that()
                .resideInAPackage("dev.croupier.files..")
                .and()
                .doNotBelongToAnyOf(Specs.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..crd..")
                .check(CLASSES);
    }

    /** The API and its internals are one package to its users. */
    @Test
    void noPackagesFormACycle() {
        slices().matching("dev.croupier.(**)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES.that(resideOutsideOfPackage("..api..")));
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CLASSES.stream()
                        .filter(type ->
                                type.isTopLevelClass() && !type.getPackageName().equals("dev.croupier.proto"))
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .hasSizeGreaterThan(400)
                .doesNotHaveDuplicates();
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
