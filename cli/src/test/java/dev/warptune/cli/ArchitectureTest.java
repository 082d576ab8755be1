package dev.warptune.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.warptune.worker.compile.CompilePool;
import dev.warptune.worker.devices.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(location -> !location.contains("/test-classes/"))
            .importPackages("dev.warptune");

    @Test
    void importsRunFromTheCommandLineThroughCoordinatorAndWorkerToCommon() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("cli")
                .definedBy("dev.warptune.cli..")
                .layer("coordinator")
                .definedBy("dev.warptune.coordinator..")
                .layer("worker")
                .definedBy("dev.warptune.worker..")
                .whereLayer("cli")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("coordinator")
                .mayOnlyBeAccessedByLayers("cli")
                .whereLayer("worker")
                .mayOnlyBeAccessedByLayers("cli")
                .check(CLASSES);
        noClasses()
                .that()
                .resideInAPackage("dev.warptune.common..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.warptune.cli..", "dev.warptune.coordinator..", "dev.warptune.worker..")
                .check(CLASSES);
    }

    @Test
    void noPackagesImportEachOther() {
        slices().matching("dev.warptune.(*).(*)..")
                .should()
                .beFreeOfCycles()
                // Finding was released beside the registry, and so was a constructor of CompilePool that has to ask it.
                .ignoreDependency(DescribedPredicate.alwaysTrue(), JavaClass.Predicates.equivalentTo(Finding.class))
                .ignoreDependency(
                        JavaClass.Predicates.equivalentTo(CompilePool.class),
                        JavaClass.Predicates.resideInAnyPackage("..devices", "..pipeline", "..toolchain.nvcc"))
                .check(CLASSES);
    }

    @Test
    void theCoreTheStrategiesAndTheStatisticsHaveNoClockThreadOrInputAndOutput() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..coordinator.core..",
                        "..coordinator.search..",
                        "..coordinator.advice..",
                        "..common.statistics..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "java.nio..",
                        "java.net..",
                        "java.util.concurrent.locks..",
                        "org.apache.kafka..",
                        "org.rocksdb..",
                        "org.slf4j..",
                        "jcuda..",
                        "..store..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(System.class, Thread.class, Clock.class, Executors.class)
                .orShould()
                .callMethod(Instant.class, "now")
                .check(CLASSES);
    }

    @Test
    void eachOutsideSystemIsKnownToOnePlace() {
        Map.of(
                        "kafka..", "..coordinator.broker..",
                        "org.rocksdb..", "..coordinator.store..",
                        "io.javalin..", "..coordinator.api..",
                        "jcuda..", "dev.warptune.worker..",
                        "picocli..", "dev.warptune.cli..")
                .forEach((library, home) -> noClasses()
                        .that()
                        .resideOutsideOfPackage(home)
                        .should()
                        .dependOnClassesThat()
                        .resideInAPackage(library)
                        .check(CLASSES));
    }
}
