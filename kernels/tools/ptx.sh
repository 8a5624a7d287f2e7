# What scripts/build-ptx and scripts/check-ptx share. Sourced from the repository's root.
sources=kernels/src/main/cuda
compiled=kernels/src/main/resources/dev/ventral/internal/kernels

# These get a second PTX in sm_80/, in which one instruction (redux.sync) reduces over a warp.
built_for_sm_80=(omp omp_fused)

# Prints the first line of a module's PTX: its source's name, and the hash of that and the headers.
stamp() {
  local hash
  hash=$(export LC_ALL=C; cat "$sources/$1.cu" "$sources"/*.cuh | sha256sum)
  echo "// $1.cu sha256 ${hash%% *}"
}
