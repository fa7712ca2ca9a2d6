# shellcheck shell=bash
# The Debian packages that each job needs, and how the other scripts install them.
# shellcheck disable=SC2034

BUILD_PACKAGES=(g++ cmake ninja-build libboost-dev libboost-filesystem-dev libgraphviz-dev libboost-regex-dev
  libtbb-dev libfmt-dev libcli11-dev nlohmann-json3-dev libcadical-dev libbdd-dev libz3-dev libopenmpi-dev openmpi-bin)
TEST_PACKAGES=(libgtest-dev libgmock-dev python3 git graphviz yosys berkeley-abc iverilog chromium clang libclang-rt-14-dev
  dpkg-dev file)
LINT_PACKAGES=(clang-format clang-tidy shellcheck mypy python3-pyflakes)

install_missing() {
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" \
    >/dev/null </dev/null
}
