# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. Everything it prints goes to stderr.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
dev_cache=${XDG_CACHE_HOME:-$HOME/.cache}/banyan-dev

# Huge pages for malloc make the compilers and clang-tidy quicker.
compiler_tuning=GLIBC_TUNABLES=glibc.malloc.hugetlb=1

# Until the calling subshell ends, since two scripts may run side by side.
lock_installing() {
  mkdir -p "$checkout/build"
  exec 8>"$checkout/build/installing"
  flock 8
}

# need_packages NAME...: installs those Debian packages that are not there yet.
need_packages() (
  local name installed missing=() as_root=()
  lock_installing
  installed=$(dpkg-query --show --showformat='<${Package} ${db:Status-Status}>' "$@" 2>/dev/null || true)
  for name; do
    [[ $installed == *"<$name installed>"* ]] || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  if ! command -v apt-get >/dev/null; then
    echo "These scripts need Debian's apt. Elsewhere, install the equivalents of: ${missing[*]}" >&2
    echo "Then build with: cmake --preset release && cmake --build --preset release" >&2
    exit 1
  fi
  if ((EUID != 0)) && ! command -v sudo >/dev/null; then
    echo "Packages are missing, and there is no sudo. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}" \
    >/dev/null </dev/null
)

# shellcheck disable=SC2120  # Its arguments, further packages, are optional.
need_build_packages() {
  # Debian 12's plain Boost has no JSON. Debian 13 and Ubuntu 24.04 have it under the plain names.
  local boost=(libboost-dev libboost-json-dev)
  ! grep -qsx VERSION_CODENAME=bookworm /etc/os-release || boost=(libboost1.81-dev libboost-json1.81-dev)
  need_packages g++ cmake pkgconf ninja-build ccache mold git universal-ctags curl dpkg-dev file \
    "${boost[@]}" libsqlite3-dev libsqlitecpp-dev libre2-dev libfmt-dev libedit-dev \
    libtomlplusplus-dev libyaml-cpp-dev libutfcpp-dev libxxhash-dev libssl-dev libdeflate-dev zlib1g-dev libzstd-dev libdtl-dev \
    libcmark-gfm-dev libcmark-gfm-extensions-dev "$@"
}

# The page's build, agents and the test tools need Node.js 20.19, and Debian 12 has 18.
need_node() {
  local version=20.20.2 dir=$dev_cache/node
  [[ -x $dir/bin/node ]] && PATH=$dir/bin:$PATH
  if ! node -e 'process.exit(process.features.require_module ? 0 : 1)' 2>/dev/null; then
    echo "Installing Node.js 20 into $dir" >&2
    if command -v micromamba >/dev/null; then
      micromamba create --quiet --yes --prefix "$dir" --channel conda-forge nodejs=20 >&2
    else
      need_packages curl ca-certificates xz-utils
      # Unpacked aside, or a download that broke off would leave a node without npm, which passes the check above.
      rm -rf "$dir.draft"
      mkdir -p "$dir.draft"
      curl --fail --silent --show-error \
        "https://nodejs.org/dist/v$version/node-v$version-linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/').tar.xz" |
        tar -xJ -C "$dir.draft" --strip-components=1
      rm -rf "$dir"
      mv "$dir.draft" "$dir"
    fi
    PATH=$dir/bin:$PATH
  fi
}

need_node_modules() {
  need_node
  local installed=$checkout/node_modules/.installed-lock.json
  (
    lock_installing
    cmp -s "$checkout/package-lock.json" "$installed" && exit
    # Lefthook, which the tests use, would install its hooks in this repository.
    cd "$checkout" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2 && cp package-lock.json "$installed"
  )
}

# build PRESET TARGET...: silent when there is nothing to do.
build() (
  cd "$checkout" || exit
  mkdir -p build
  exec 9>build/lock
  flock 9
  [[ -f build/$1/build.ninja ]] || cmake --preset "$1" >/dev/null
  [[ -f build/$1/libbanyan_cli.a ]] || echo "Building Banyan, which takes a few minutes the first time" >&2
  env "$compiler_tuning" cmake --build --preset "$1" --parallel "$(nproc)" --target "${@:2}" >build/log 2>&1 </dev/null || {
    cat build/log >&2
    exit 1
  }
)
