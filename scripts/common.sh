# shellcheck shell=bash
# Sourced by the other scripts: packages, the build, and mpirun's environment.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit 1

BUILD_PACKAGES=(
  g++ cmake ninja-build pkg-config openmpi-bin libopenmpi-dev petsc-dev slepc-dev
  libeigen3-dev libopenblas-dev libxsimd-dev libhdf5-openmpi-dev libvtk9-dev libpng-dev libgif-dev
  libtomlplusplus-dev libcli11-dev libfmt-dev nlohmann-json3-dev libmuparser-dev libnanoflann-dev
  libfast-float-dev zlib1g-dev libzstd-dev libjpeg-dev libssl-dev
)
PACKING_PACKAGES=(dpkg-dev file)
GMSH_PACKAGES=(libglu1-mesa libxcursor1 libxft2 libxinerama1)  # which its wheel loads
TEST_PACKAGES=(
  "${PACKING_PACKAGES[@]}" "${GMSH_PACKAGES[@]}" libgtest-dev libgmock-dev locales procps strace
  python3-venv slurm-wlm munge
)

# Containers run as root, and laptops have fewer cores than the tests have ranks.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  if ! command -v apt-get >/dev/null || ! "${as_root[@]}" true 2>/dev/null; then
    echo "These Debian packages are missing, and installing them needs root:" >&2
    echo "  ${missing[*]}" >&2
    exit 1
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# PyPI's packages stay apart from Debian's, in build/venv.
install_python_tools() {
  cmp -s tests/requirements.txt build/venv/requirements.txt && return 0
  /usr/bin/python3 -m venv build/venv
  build/venv/bin/pip install --quiet -r tests/requirements.txt
  cp tests/requirements.txt build/venv/requirements.txt
}

# Arguments go to cmake.
build() {
  cmake --preset release --log-level=WARNING "$@" >/dev/null
  cmake --build --preset release --parallel "$(nproc)"
}

build_with_tests() {
  install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  build -DPLIANT_TESTS=ON -DPLIANT_WARNINGS_AS_ERRORS=ON
}

build_program() {
  install_packages "${BUILD_PACKAGES[@]}"
  build
}
