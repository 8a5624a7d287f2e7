package dev.ventral.engine.conformance;

import java.util.List;
import java.util.stream.Stream;

/** Every case. They are made once, so that {@code reference} runs once for all engines. */
final class Catalogue {
  static final List<Check> CHECKS =
      Stream.of(
              ElementwiseCases.all(),
              MatrixCases.all(),
              WindowCases.all(),
              OmpCases.all(),
              PoolingCases.all(),
              FisherCases.all(),
              HmaxCases.all())
          .flatMap(List::stream)
          .flatMap(Case::checks)
          .toList();

  private Catalogue() {}
}
