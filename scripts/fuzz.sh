#!/usr/bin/env bash
# Fuzzes the readers under AddressSanitizer and UBSan, and stops at the first fault.
#   scripts/fuzz.sh                       a quick run of each reader, with a fixed seed
#   scripts/fuzz.sh SECONDS [READER...]   so long each, going on from earlier such runs
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" clang-22 libclang-rt-22-dev llvm-22
install_python_tools
cmake --preset fuzz --log-level=WARNING >/dev/null
cmake --build build/fuzz --target fuzz_reader --parallel "$(nproc)"
PYTHONPATH=tests/program build/venv/bin/python tests/fuzz/seeds.py build/fuzz/seeds 2>/dev/null

scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
length=(-seed=1 -runs=10000) found=$scratch/found
if (($# > 0)); then
  length=(-max_total_time="$1") found=build/fuzz/found
  shift
fi
readers=("$@")
((${#readers[@]} > 0)) || mapfile -t readers < <(ls build/fuzz/seeds)

for reader in "${readers[@]}"; do
  mkdir -p "$found/$reader" "$scratch/$reader"
  TMPDIR=$scratch/$reader PLIANT_READER=$reader build/fuzz/bin/fuzz_reader "${length[@]}" \
    -max_len=6000 -timeout=10 -malloc_limit_mb=600 -artifact_prefix="build/fuzz/$reader-" \
    "$found/$reader" "build/fuzz/seeds/$reader" 2>"$scratch/log" || {
    tail -n 60 "$scratch/log"
    echo "To see it again: PLIANT_READER=$reader build/fuzz/bin/fuzz_reader FILE" >&2
    exit 1
  }
  echo "$reader: $(tail -n 1 "$scratch/log")"
done
