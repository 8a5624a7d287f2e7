# shellcheck shell=bash
# NumPy, SciPy and Pillow, against which the tests check the files that Ventral reads and writes.
if ! "$VENTRAL_TOOLS/numpy/bin/python" -c 'import numpy, scipy, PIL' 2>/dev/null; then
  rm -rf "${VENTRAL_TOOLS:?}/numpy"
  micromamba create -q -y -p "$VENTRAL_TOOLS/numpy" -c conda-forge python=3.12 numpy scipy pillow
fi
export VENTRAL_TEST_PYTHON="$VENTRAL_TOOLS/numpy/bin/python"
