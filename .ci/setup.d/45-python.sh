# shellcheck shell=bash
# What the Python package needs to be built, run and tested.
if [[ ! -x $VENTRAL_TOOLS/python/bin/pytest ]]; then
  rm -rf "${VENTRAL_TOOLS:?}/python"
  micromamba create -q -y -p "$VENTRAL_TOOLS/python" -c conda-forge python=3.12 \
    jpype1 scikit-learn pillow tqdm scikit-image pytest hatchling pip
fi
export VENTRAL_PYTHON="$VENTRAL_TOOLS/python/bin/python"
