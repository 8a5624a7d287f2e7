package dev.ventral.internal.cpu.core;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * The shape of this machine's vectors. Load it only where {@link Arithmetic#lanes} is above 1.
 *
 * <p>C2 keeps a vector in a register only while every call that touches it is inlined, and it
 * promises that only for the Vector API's own methods. So no method of ours takes or returns a
 * vector, and the loops are written out instead.
 *
 * <p>It must also know a vector's class when it compiles a store. It usually bets on the class that
 * it has seen, but stops betting in a method whose inlined calls have together lost 100 bets, which
 * the Vector API's shared checks reach in about twenty operations. A short method can be inlined
 * into such a one, so every store goes through {@link #EXACT}.
 *
 * <p>Loops that carry many sums step their offsets first and test at the end. With a path round the
 * loop, or work after the test, C2 copies sums between registers in some compilations. They mask
 * indices with {@link #INDEX}, because it folds a constant into an address only if their sum cannot
 * overflow.
 *
 * <p>In {@code x.fma(y, z)} only y can come straight from memory, so that is where a load goes.
 *
 * <p>All floats use the one species {@link #FLOATS}, since a second would lose many more bets.
 */
public final class Simd {
  /** At most 16 lanes, which is as many as {@link VectorSum} folds. */
  public static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_PREFERRED.length() > 16
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_PREFERRED;

  public static final int LANES = FLOATS.length();

  /** The class of every vector of floats. A cast to it costs nothing, and tells C2 the class. */
  public static final Class<? extends FloatVector> EXACT = FloatVector.zero(FLOATS).getClass();

  /** Whether there are 32 vector registers, as with AVX-512 and on Arm, rather than 16. */
  public static final boolean WIDE = LANES >= 16 || "aarch64".equals(System.getProperty("os.arch"));

  /** The columns of a panel: five vectors, or three where registers are few. */
  public static final int PANEL = (WIDE ? 5 : 3) * LANES;

  /** The mask of indices, and so the longest array that a masking loop may be given. */
  public static final int INDEX = (1 << 30) - 1;

  private Simd() {}
}
