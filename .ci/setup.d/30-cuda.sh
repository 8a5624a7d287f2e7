# shellcheck shell=bash
# g++, which builds the GPU emulator, and ptxas, with which scripts/check-ptx assembles the kernels.
if ! command -v g++ > /dev/null; then
  apt-get update -q && apt-get install -q -y g++
fi
if ! command -v ptxas > /dev/null; then
  export PTXAS="$VENTRAL_TOOLS/ptxas/bin/ptxas"
  if [[ ! -x $PTXAS ]]; then
    rm -rf "${VENTRAL_TOOLS:?}/ptxas"
    micromamba create -q -y -p "$VENTRAL_TOOLS/ptxas" -c conda-forge --no-deps cuda-nvcc-tools=13.0
  fi
fi
