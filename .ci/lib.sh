# shellcheck shell=bash
# Shared by every script under .ci. It sets:
#   $root       the checkout, which is also the working folder
#   $shared     the folder of reference material beside the checkout
#   $scratch    an empty folder that goes when the script ends
#   $cache      a folder for built baselines and installed tools, kept between scripts
# and puts the release binary on the PATH. A script can be run alone: bash .ci/checks/NAME.sh
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
shared=$root/../shared
target=${CARGO_TARGET_DIR:-$root/target}
cache=$target/ci
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$cache"
cd "$root"
PATH=$target/release:$PATH

step() { printf '\n== %s\n' "$*"; }

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Ends the script if the reference material is not there.
needs_shared() {
    [[ -d $shared ]] || { echo "skipped: there is no ../shared"; exit 0; }
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# apt_needs COMMAND PACKAGE...: installs the packages unless the command is there.
apt_needs() {
    command -v "$1" >/dev/null && return
    shift
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# pip_needs NAME REQUIREMENT...: a virtual environment of that name, put first on the PATH.
pip_needs() {
    local venv=$cache/venv-$1
    shift
    [[ -x $venv/bin/pip ]] || python3 -m venv "$venv"
    "$venv/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$venv/bin:$PATH
}

# baseline NAME: builds a program of ../shared, once, and prints its path.
baseline() {
    local source=$shared/baselines/$1.cpp flags=(-O3 -mavx2 -std=c++17)
    [[ $1 == oracle ]] && source=$shared/reference/oracle.cpp
    [[ $1 == *_blog ]] && flags=(-O2 -w)
    [[ $cache/$1 -nt $source ]] || g++ "${flags[@]}" "$source" -o "$cache/$1"
    echo "$cache/$1"
}

# workload KIND COUNT [SEED]: prints a workload of ../shared.
workload() { python3 "$shared/reference/workload.py" "$@"; }

# limited COMMAND...: at most 120 s, 4 GiB of memory and 256 MiB for each file written.
limited() { (ulimit -v 4194304 -f 262144 && timeout 120 "$@"); }

# exits CODE COMMAND...: fails unless the command ends with that code.
exits() {
    local expected=$1 code=0
    shift
    "$@" || code=$?
    ((code == expected)) || fail "exit code $code, not $expected: $*"
}
