# shellcheck shell=bash
# Functions shared by the scripts. Standard output is reserved for the program.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)

log_message() { printf '%s\n' "$*" >&2; }

exit_with_error() {
    log_message "$@"
    exit 1
}

run_as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs the missing Debian packages. On other systems, CMake reports missing dependencies.
install_packages() {
    command -v dpkg-query >/dev/null || return 0
    local installed package missing=()
    installed=$(dpkg-query --show --showformat='${Package} ${db:Status-Status}\n' "$@" 2>/dev/null) ||
        true
    for package in $(printf '%s\n' "$@" | sort -u); do
        [[ $'\n'$installed == *$'\n'"$package installed"* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    log_message "Installing the missing packages: ${missing[*]}"
    {
        run_as_root apt-get update -qq || true # An unreachable source is not fatal.
        run_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
            --no-remove -o DPkg::Lock::Timeout=300 "${missing[@]}"
    } >&2 </dev/null || exit_with_error "Package installation failed. Run this as root, then retry:" \
        "apt-get install ${missing[*]}"
}

# Installs the dependencies of package.json into node_modules.
install_node_packages() {
    command -v npm >/dev/null || install_packages npm
    npm --prefix "$root" install --silent --no-package-lock --no-audit --ignore-scripts >&2
}

# Debian 12 and its derivatives default to Boost 1.74, and have 1.81 under another name.
get_boost_packages() {
    if grep -qsE '^(VERSION|DEBIAN)_CODENAME="?bookworm' /etc/os-release; then
        echo libboost1.81-dev libboost-json1.81-dev
    else
        echo libboost-dev libboost-json-dev
    fi
}

read -ra build_packages <<<"g++ cmake ninja-build ccache pkgconf $(get_boost_packages) libfmt-dev \
    libsqlite3-dev libsqlitecpp-dev libyaml-dev liblua5.4-dev libicu-dev libtelnet-dev \
    libsodium-dev libssl-dev libcli11-dev libedit-dev"
# shellcheck disable=SC2034 # The scripts that source this file use these.
{
    test_packages=("${build_packages[@]}" catch2 librapidcheck-dev)
    bench_packages=("${build_packages[@]}" libbenchmark-dev)
}

# With paths relative to the checkout, every clone shares one compiler cache.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=true
# ccache needs these two settings to cache a compilation that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

# run_locked PRESET COMMAND...: runs the command while no other script uses that build directory.
run_locked() {
    mkdir -p "$root/build"
    (
        flock 9
        "${@:2}" 9>&-
    ) 9>"$root/build/$1.lock" </dev/null >&2
}

# configure PRESET [-DNAME=VALUE...]: prints output only on failure.
configure() {
    local output
    output=$(cmake -S "$root" --preset "$@" \
        -DCMAKE_CXX_COMPILER_LAUNCHER="$(command -v ccache)" 2>&1) || {
        rm -f "$root/build/$1/build.ninja"
        exit_with_error "$output"
    }
}

# Runs `configure`, unless the build directory already has those settings.
configure_if_needed() {
    local directory=$root/build/$1 setting is_current=true
    [[ -f $directory/build.ninja ]] || is_current=false
    for setting in "${@:2}"; do
        setting=${setting#-D}
        grep -qsx -e "${setting%%=*}:[A-Z]*=${setting#*=}" "$directory/CMakeCache.txt" ||
            is_current=false
    done
    $is_current || configure "$@"
}

# compile PRESET TARGET: prints nothing if the target is up to date.
compile() {
    local ninja=(ninja -C "$root/build/$1" "$2")
    [[ $("${ninja[@]}" -n) == *"no work to do"* ]] ||
        "${ninja[@]}" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# build PRESET TARGET [-DNAME=VALUE...]
build() {
    run_locked "$1" configure_if_needed "$1" "${@:3}"
    run_locked "$1" compile "$1" "$2"
}
