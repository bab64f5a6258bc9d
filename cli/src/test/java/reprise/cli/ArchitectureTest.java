package reprise.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("reprise");

  @Test
  void adaptersSeeOnlyTheSchedulerPackage() {
    classes()
        .that()
        .resideInAnyPackage("reprise.slurm", "reprise.lsf")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("reprise.slurm", "reprise.lsf", "reprise.scheduler", "java..", "")
        .check(PRODUCT);
  }

  @Test
  void theAnalysisKnowsNothingOfTheRestAndNobodyKnowsTheCommandsOrAnAdapter() {
    String[] analysis =
        Stream.of(
                "storage",
                "trace",
                "profile",
                "graph",
                "slice",
                "kernel",
                "flag",
                "source",
                "pickle",
                "comparison",
                "results",
                "figure",
                "report")
            .map(name -> "reprise." + name)
            .toArray(String[]::new);

    noClasses()
        .that()
        .resideInAnyPackage(analysis)
        .should()
        .dependOnClassesThat(resideInAPackage("reprise..").and(resideOutsideOfPackages(analysis)))
        .check(PRODUCT);
    for (String leaf : List.of("reprise.cli", "reprise.slurm", "reprise.lsf", "reprise.local")) {
      noClasses()
          .that()
          .resideOutsideOfPackage(leaf)
          .should()
          .dependOnClassesThat()
          .resideInAPackage(leaf)
          .check(PRODUCT);
    }
  }

  @Test
  void oneClassStartsProcesses() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.Processes(\\$.*)?")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("org\\.apache\\.commons\\.exec.*|java\\.lang\\.ProcessBuilder")
        .check(PRODUCT);
  }

  @Test
  void packagesFormNoCycle() {
    slices().matching("reprise.(*)").should().beFreeOfCycles().check(PRODUCT);
  }
}
