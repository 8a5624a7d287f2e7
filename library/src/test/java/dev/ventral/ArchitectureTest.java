package dev.ventral;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.GeneralCodingRules;
import dev.ventral.model.Model;
import dev.ventral.model.Recipe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final List<String> METHODS =
      List.of("hmp", "hmax", "baseline", "fisher", "fusion", "classify");

  /** A package uses only those of earlier tiers. */
  private static final List<List<String>> TIERS =
      List.of(
          List.of("io", "linalg"),
          List.of("job"),
          List.of("image", "sparse"),
          List.of("dataset"),
          List.of("layer"),
          METHODS,
          List.of("graph"),
          List.of("run"),
          List.of("fit"),
          List.of("model"),
          List.of("experiment"));

  private static final List<String> PUBLIC =
      List.of("job", "image", "sparse", "dataset", "layer", "fusion", "model");

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .importUrl(Model.class.getProtectionDomain().getCodeSource().getLocation());

  @Test
  void packagesUseOnlyEarlierTiers() {
    for (int tier = 0; tier < TIERS.size(); tier++) {
      for (String name : TIERS.get(tier)) {
        Stream<String> forbidden =
            TIERS.subList(tier, TIERS.size()).stream()
                .flatMap(List::stream)
                .filter(other -> !other.equals(name));
        noClasses()
            .that()
            .resideInAnyPackage(packages(Stream.of(name)))
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(
                Stream.concat(
                        Stream.of(packages(forbidden)),
                        Stream.of(packages(Stream.of("cpu", "cuda", "reference", "host"))))
                    .toArray(String[]::new))
            .check(LIBRARY);
      }
    }
  }

  @Test
  void noTwoClassesOfDifferentPackagesUseEachOther() {
    List<String> circles =
        LIBRARY.stream()
            .flatMap(
                type ->
                    used(type)
                        .filter(other -> !other.getPackage().equals(type.getPackage()))
                        .filter(other -> used(other).anyMatch(type::equals))
                        .map(other -> type.getName() + " and " + other.getName()))
            .toList();
    assertThat(circles).isEmpty();
  }

  /** Experiments are exempt, as each reproduces the paper of one method. */
  @Test
  void onlyItsOwnPackageUsesAMethod() {
    for (String method : METHODS) {
      noClasses()
          .that()
          .resideOutsideOfPackages(packages(Stream.of(method, "experiment")))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(packages(Stream.of(method)))
          .check(LIBRARY);
    }
  }

  /** Class files do not show where a string is used, so this reads the sources. */
  @ParameterizedTest
  @ValueSource(strings = {"library", "cli", "spark", "nd4j"})
  void onlyItsOwnPackageNamesAMethodInAString(String module) throws IOException {
    Set<String> names = new TreeSet<>(Recipe.presets());
    Recipe.layerTypes().stream()
        .filter(type -> METHODS.stream().anyMatch(type.getClass().getPackageName()::endsWith))
        .forEach(type -> names.add(type.name()));
    assertThat(names).contains("omp", "gabor", "linear", "mhmp");
    names.removeAll(List.of("gray", "cells")); // Also a colour mode, and part of any table.
    List<String> mentions = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main", "java"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        String folder = file.getParent().getFileName().toString();
        String code = Files.readString(file).replaceAll("@Command\\(\\s*name = \"omp\"", "");
        if (!folder.equals("experiment") && !METHODS.contains(folder)) {
          names.stream()
              .filter(name -> code.contains('"' + name + '"'))
              .forEach(name -> mentions.add(file.getFileName() + " names " + name));
        }
      }
    }
    assertThat(mentions).isEmpty();
  }

  @Test
  void onlyTheListedPackagesArePublic() {
    Stream<String> internal =
        TIERS.stream().flatMap(List::stream).map(name -> "dev.ventral.internal." + name + "..");
    classes()
        .should()
        .resideInAnyPackage(
            Stream.concat(PUBLIC.stream().map(name -> "dev.ventral." + name), internal)
                .toArray(String[]::new))
        .check(LIBRARY);
  }

  @Test
  void publicSignaturesNameNothingInternal() {
    List<String> leaks =
        LIBRARY.stream()
            .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal))
            .map(member -> member.getFullName())
            .toList();
    assertThat(leaks).isEmpty();
  }

  @Test
  void theLibraryNeverPrintsOrExits() {
    GeneralCodingRules.NO_CLASSES_SHOULD_ACCESS_STANDARD_STREAMS.check(LIBRARY);
    noClasses().should().callMethod(System.class, "exit", int.class).check(LIBRARY);
  }

  private static Stream<JavaClass> used(JavaClass type) {
    return type.getDirectDependenciesFromSelf().stream().map(Dependency::getTargetClass);
  }

  private static boolean isInternal(JavaClass type) {
    return type.getPackageName().startsWith("dev.ventral.internal");
  }

  private static String[] packages(Stream<String> names) {
    return names
        .flatMap(
            name -> Stream.of("dev.ventral." + name + "..", "dev.ventral.internal." + name + ".."))
        .toArray(String[]::new);
  }
}
