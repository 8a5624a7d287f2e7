package dev.ventral.internal.kernels;

import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Every kernel. Its source, {@code src/main/cuda/MODULE.cu}, says what it takes and does. */
public enum CudaKernel {
  ACCUMULATE("accumulate", "accumulate"),
  UNARY("elementwise", "unary"),
  SCALAR("elementwise", "scalar"),
  BINARY("elementwise", "binary"),
  FISHER_POINTS("fisher", "fisherPoints"),
  FISHER_VECTOR("fisher", "fisherVector"),
  GABOR("gabor", "gabor"),
  GATHER("gather", "gather"),
  GATHER_SPARSE("gather_sparse", "gatherSparse"),
  GEMM("gemm", "gemm"),
  JOIN("join", "join"),
  MIXTURE_POWERS("mixture", "mixturePowers"),
  MIXTURE_NORMALISERS("mixture", "mixtureNormalisers"),
  MIXTURE_MOMENTS("mixture", "mixtureMoments"),
  MIXTURE_ADD("mixture", "mixtureAdd"),
  NEAREST("nearest", "nearest"),
  NEAREST_DISTANCE("nearest", "nearestDistance"),
  NORMALIZE("normalize", "normalize"),
  OMP_MARK_DIAGONAL("omp", "ompMarkDiagonal"),
  OMP_SHORT("omp", "ompShort"),
  OMP_LONG("omp", "ompLong"),
  OMP_GENERAL("omp", "ompGeneral"),
  OMP_FUSED_SMALL("omp_fused", "ompFusedSmall"),
  OMP_FUSED_MEDIUM("omp_fused", "ompFusedMedium"),
  PACK_OFFSETS("pack", "packOffsets"),
  PACK_ROWS("pack", "packRows"),
  POOL("pool", "pool"),
  POOL_CELLS("pool_cells", "poolCells"),
  POOL_PYRAMID("pool_pyramid", "poolPyramid"),
  PROJECT("project", "project"),
  REDUCE_EACH_ROW("reduce", "reduceEachRow"),
  REDUCE_EACH_COLUMN("reduce", "reduceEachColumn"),
  SIFT_SMOOTH("sift", "siftSmooth"),
  SIFT_VOTES("sift", "siftVotes"),
  SIFT("sift", "sift"),
  STATISTICS_COUNT("statistics", "statisticsCount"),
  STATISTICS_PLACE("statistics", "statisticsPlace"),
  STATISTICS_SORT("statistics", "statisticsSort"),
  STATISTICS_DENSE("statistics", "statisticsDense"),
  STATISTICS_SPARSE("statistics", "statisticsSparse"),
  EXPAND("storage", "expand"),
  COMPRESS("storage", "compress"),
  TRANSPOSE("transpose", "transpose");

  /** The modules with a second PTX, as in {@code tools/ptx.sh}. */
  private static final List<String> BUILT_FOR_SM_80 = List.of("omp", "omp_fused");

  private final String module;
  private final String entry;

  CudaKernel(String module, String entry) {
    this.module = module;
    this.entry = entry;
  }

  /** Returns the PTX that holds this kernel, and runs on every supported card. */
  public Ptx ptx() {
    return Ptx.of(module);
  }

  /** Returns the best PTX for a card of this major compute capability. */
  public Ptx ptx(int capability) {
    return capability >= 8 && BUILT_FOR_SM_80.contains(module) ? Ptx.of("sm_80/" + module) : ptx();
  }

  /** Returns the kernel's name in its PTX. */
  public String entry() {
    return entry;
  }

  /** Returns what the PTX declares about this kernel. */
  public Ptx.Signature signature() {
    return Objects.requireNonNull(ptx().signatures().get(entry), entry);
  }

  /** Returns a short text that changes with the source of any kernel. */
  public static String revision() {
    List<String> hashes = Stream.of(values()).map(kernel -> kernel.ptx().sourceHash()).toList();
    return HexFormat.of().toHexDigits(hashes.hashCode());
  }
}
