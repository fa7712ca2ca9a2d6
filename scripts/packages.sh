# shellcheck shell=bash
# The Debian packages that each job needs, and how the other scripts install them.
# shellcheck disable=SC2034

BUILD_PACKAGES=(g++ cmake ninja-build libboost-dev libboost-filesystem-dev libgraphviz-dev libboost-regex-dev
  libtbb-dev libfmt-dev libcli11-dev nlohmann-json3-dev libsimdjson-dev libcadical-dev libbdd-dev libz3-dev libopenmpi-dev
  openmpi-bin libtomlplusplus-dev)
TEST_PACKAGES=(libgtest-dev libgmock-dev python3 git graphviz berkeley-abc iverilog chromium firefox-esr clang libclang-rt-14-dev
  dpkg-dev file make perl)
PLAYGROUND_PACKAGES=(emscripten cmake ninja-build dpkg-dev python3 libboost-dev libfmt-dev nlohmann-json3-dev)
LINT_PACKAGES=(clang-format clang-tidy shellcheck mypy python3-pyflakes)
# Debian 12 lacks slang, and its Verilator is too old. The latter builds with Debian's compiler, and so needs no other.
SLANG_FROM_CONDA_FORGE=(slang-verilog=11)
VERILATOR_FROM_CONDA_FORGE=(--no-deps verilator=5 libstdcxx libgcc)

# Emscripten needs modules from Debian, where only Debian's own Node.js looks.
export NODE_PATH=/usr/share/nodejs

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

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# Installs packages into a folder that is named after their program, unless that is there.
install_from_conda_forge() {
  local folder=$1
  shift
  [[ ! -x $folder/bin/${folder##*/} ]] || return 0
  echo "Installing ${folder##*/} into $folder" >&2
  "$(conda_program)" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >/dev/null </dev/null
}

# Unpacks a source package into a folder. It keeps its own lists, so it needs no root and changes no setting.
fetch_debian_source() (
  package=$1 folder=$2
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch" || exit
  mkdir -p lists/partial
  # shellcheck disable=SC2016
  apt-get indextargets --no-release-info --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Release: bookworm' 'Component: main' |
    sort -u >sources.list
  own=(-qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=/dev/null -o "Dir::State::Lists=$PWD/lists"
    -o "Dir::Cache=$PWD" -o "APT::Sandbox::User=$(id -un)")
  apt-get "${own[@]}" update >&2
  apt-get "${own[@]}" source "$package" >/dev/null
  mv "$package"-*/ "$folder"
)

# Debian's npm conflicts with the Node.js of other vendors, which has its own.
install_node_modules() {
  command -v npm >/dev/null || install_missing npm
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] || npm ci --prefix "$1" --ignore-scripts --loglevel error >/dev/null
}
