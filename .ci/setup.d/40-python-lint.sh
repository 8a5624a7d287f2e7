# shellcheck shell=bash
# Puts ruff and mypy, and nothing else of their Python, on the path.
if [[ ! -d $VENTRAL_TOOLS/python-lint/tools ]]; then
  rm -rf "$VENTRAL_TOOLS/python-lint"
  micromamba create -y -q -p "$VENTRAL_TOOLS/python-lint" -c conda-forge python=3.12 ruff mypy numpy
  mkdir "$VENTRAL_TOOLS/python-lint/tools"
  ln -s ../bin/ruff ../bin/mypy "$VENTRAL_TOOLS/python-lint/tools"
fi
export PATH="$VENTRAL_TOOLS/python-lint/tools:$PATH"
