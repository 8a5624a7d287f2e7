package dev.ventral.engine.op;

import dev.ventral.engine.Array;
import dev.ventral.engine.Shape;
import dev.ventral.engine.WeightedOp;
import java.util.List;

/**
 * Codes each window with at most {@code sparsity} atoms by batch orthogonal matching pursuit (Bo,
 * Ren and Fox 2013).
 *
 * <p>The signal y is the conditioned window. Each step takes the unselected atom whose correlation
 * a with the residual is largest in magnitude, then refits all coefficients by least squares. Exact
 * ties go to the lowest index. A signal stops, without taking that atom, when
 *
 * <ul>
 *   <li>‖residual‖ ≤ {@code tolerance} ‖y‖, for a positive tolerance;
 *   <li>‖residual‖ ≤ {@code maxError}, if that is positive;
 *   <li>a² ≤ {@link #NEGLIGIBLE} ‖y‖² + {@code floor}, so a zero signal gets an empty code; or
 *   <li>the atom's squared distance from the span of those chosen is at most {@link #DEPENDENT}.
 * </ul>
 *
 * <p>In float32 the squared residual is known only to about 10⁻⁶ ‖y‖², so an engine may miss a
 * bound below 10⁻² ‖y‖ by some atoms either way. {@code SparseCoder} meets such bounds.
 *
 * <p>Takes {@code [h, w, c]}, or with {@link Window#POINT} a matrix. The first output, which {@code
 * Scope.apply} returns, is the codes {@code [..., m]}, stored sparsely. The second, which {@code
 * Scope.run} adds, is what each code leaves unexplained: ‖y − code × atoms‖² {@code [..., 1]},
 * never negative. A matrix row that is not finite gets an empty code, and disturbs no other row.
 *
 * @param atoms {@code [m, length]}, rows of unit length; square {@link Filters} of the window's
 *     side become such rows
 * @param sparsity from 1 to {@code min(m, length, MAX_SPARSITY)}
 * @param tolerance from 0 to 1
 * @param floor keeps rounding noise on a flat patch from being coded; 0 for none
 * @param maxError a residual norm that is small enough; 0 for none
 */
public record Omp(
    Array atoms,
    Window window,
    Conditioning conditioning,
    int sparsity,
    float tolerance,
    float floor,
    float maxError)
    implements WeightedOp {
  /** The share of a signal's energy that is not worth an atom. */
  public static final float NEGLIGIBLE = 1e-10f;

  /** The squared distance from a span within which an atom counts as lying in it. */
  public static final float DEPENDENT = 1e-5f;

  /** The most atoms in one code. */
  public static final int MAX_SPARSITY = 256;

  /** Checks the sparsity against the atoms, and the stopping rule. */
  public Omp {
    atoms = Filters.rows("atoms", atoms, window);
    Shape shape = atoms.shape();
    int limit = Math.min(MAX_SPARSITY, Math.min(shape.rows(), shape.columns()));
    if (sparsity < 1 || sparsity > limit) {
      throw new IllegalArgumentException(
          "sparsity %d does not fit %d atoms of length %d; choose 1 to %d"
              .formatted(sparsity, shape.rows(), shape.columns(), limit));
    }
    if (!(tolerance >= 0 && tolerance <= 1)) {
      throw new IllegalArgumentException(
          "tolerance %s is not a share of a signal's norm; choose 0 to 1".formatted(tolerance));
    }
    if (!(floor >= 0)) {
      throw new IllegalArgumentException("floor must be at least 0, not " + floor);
    }
    if (!(maxError >= 0)) {
      throw new IllegalArgumentException("maxError must be at least 0, not " + maxError);
    }
  }

  /** Makes the operation with no absolute bound on the residual. */
  public Omp(
      Array atoms,
      Window window,
      Conditioning conditioning,
      int sparsity,
      float tolerance,
      float floor) {
    this(atoms, window, conditioning, sparsity, tolerance, floor, 0);
  }

  /**
   * Returns the operation that codes every window with square atoms, shaped as {@link Filters} are,
   * or each row or position with the rows of a matrix.
   *
   * @throws IllegalArgumentException if an atom's norm is not 1
   */
  public static Omp of(Array atoms, int sparsity) {
    Omp omp = new Omp(atoms, Filters.window(atoms), Conditioning.NONE, sparsity, 0, 0);
    Checks.unitRows("atom", omp.atoms);
    return omp;
  }

  /** Returns the operation that codes the rows of a matrix as they are. */
  public static Omp ofRows(Array atoms, int sparsity) {
    return new Omp(atoms, Window.POINT, Conditioning.NONE, sparsity, 0, 0);
  }

  /** Sets the step between neighbouring windows. */
  public Omp withStride(int stride) {
    return withWindow(window.withStride(stride));
  }

  /** Pads the input with zeros, so that at a stride of 1 the output has its height and width. */
  public Omp padded() {
    return withWindow(window.padded());
  }

  /** Sets what is done to each window first. */
  public Omp withConditioning(Conditioning conditioning) {
    return new Omp(atoms, window, conditioning, sparsity, tolerance, floor, maxError);
  }

  /** Ends each code once its residual is at most this share of the signal's norm. */
  public Omp withTolerance(float tolerance) {
    return new Omp(atoms, window, conditioning, sparsity, tolerance, floor, maxError);
  }

  /** Ends each code once its residual has at most this norm. */
  public Omp withMaxError(float maxError) {
    return new Omp(atoms, window, conditioning, sparsity, tolerance, floor, maxError);
  }

  @Override
  public Array weights() {
    return atoms;
  }

  @Override
  public Omp withWeights(Array weights) {
    return new Omp(weights, window, conditioning, sparsity, tolerance, floor, maxError);
  }

  @Override
  public List<Shape> outputShapes(List<Shape> inputs) {
    Shape windows = Checks.windowsLike("atoms", atoms, window, Checks.only(this, inputs));
    return List.of(windows.withColumns(atoms.shape().rows()), windows.withColumns(1));
  }

  @Override
  public int outputCount() {
    return 2;
  }

  private Omp withWindow(Window window) {
    return new Omp(atoms, window, conditioning, sparsity, tolerance, floor, maxError);
  }
}
