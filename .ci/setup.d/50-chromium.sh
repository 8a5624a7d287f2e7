# shellcheck shell=bash
# The browser in which a test opens the reports.
if ! command -v chromium >/dev/null; then
  apt_install chromium
fi
