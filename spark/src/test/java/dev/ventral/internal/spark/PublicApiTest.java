package dev.ventral.internal.spark;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class PublicApiTest {
  @Test
  void theAdapterUsesNothingInternalButItself() {
    classes()
        .should()
        .onlyDependOnClassesThat(
            resideOutsideOfPackage("dev.ventral.internal..")
                .or(resideInAPackage(Columns.class.getPackageName() + "..")))
        .check(
            new ClassFileImporter()
                .importUrl(Columns.class.getProtectionDomain().getCodeSource().getLocation()));
  }
}
