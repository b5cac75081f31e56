#!/usr/bin/env bash
# The manual: its examples run, its links lead somewhere, and its reference is complete.
set -euo pipefail
source scripts/packages.sh
need_packages python3-pytest
/usr/bin/python3 -m pytest -q -p no:cacheprovider test/docs
