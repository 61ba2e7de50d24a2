#!/usr/bin/env bash
# Installs the peers, builds, and measures Pliant beside them. See docs/benchmarks.md.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages python3-dolfinx python3-slepc4py calculix-ccx time
build_with_tests
install_python_tools
build/venv/bin/pip install --quiet -r benchmarks/contact/requirements.txt -r benchmarks/maps/requirements.txt \
  -r benchmarks/thin/requirements.txt
/usr/bin/python3 benchmarks/run.py "$@"
