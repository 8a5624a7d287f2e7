# shellcheck shell=bash
# g++ and python3, which build the GPU emulator, and ptxas, which assembles the kernels.
if ! command -v g++ > /dev/null || ! command -v python3 > /dev/null; then
  apt_install g++ python3
fi
if ! command -v ptxas > /dev/null; then
  export PTXAS="$VENTRAL_TOOLS/ptxas/bin/ptxas"
  if [[ ! -x $PTXAS ]]; then
    rm -rf "${VENTRAL_TOOLS:?}/ptxas"
    micromamba create -q -y -p "$VENTRAL_TOOLS/ptxas" -c conda-forge --no-deps cuda-nvcc-tools=13.0
  fi
fi
