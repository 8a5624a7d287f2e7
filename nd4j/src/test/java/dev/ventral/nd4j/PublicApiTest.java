package dev.ventral.nd4j;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class PublicApiTest {
  @Test
  void theAdapterUsesNothingInternal() {
    classes()
        .should()
        .onlyDependOnClassesThat(resideOutsideOfPackage("dev.ventral.internal.."))
        .check(
            new ClassFileImporter()
                .importUrl(NdArrays.class.getProtectionDomain().getCodeSource().getLocation()));
  }
}
