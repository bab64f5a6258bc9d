package reprise.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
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
