package dev.croupier.scheduler;

import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.croupier.failure.FailureReason;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.InstantSource;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.Timer;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class PurityTest {
    private static final JavaClasses SCHEDULER = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.croupier.scheduler");

    @Test
    void theSchedulerKnowsOnlyTheJdkAndTheReasonsForFailure() {
        classes()
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage("dev.croupier.scheduler..", "java..", "org.jspecify..")
                        .or(belongToAnyOf(FailureReason.class)))
                .check(SCHEDULER);
    }

    @Test
    void theSchedulerHasNoClockThreadNetworkOrDiceOfItsOwn() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage("java.util.concurrent..", "java.net..", "java.nio.file..")
                        .or(belongToAnyOf(System.class, Clock.class, InstantSource.class, Thread.class, Timer.class))
                        .or(belongToAnyOf(Random.class, SecureRandom.class, SplittableRandom.class, UUID.class)))
                .orShould()
                .callMethodWhere(target(nameMatching("now|random|parallel|parallelStream")))
                .check(SCHEDULER);
    }
}
