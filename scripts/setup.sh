# The set-up that ./gfsim and ./check share. Source it with $root set to the checkout.
# Each step does nothing when it is already done, and speaks on standard error alone.

build_packages=(g++ cmake ninja-build pkg-config libsystemc-dev libboost-dev
    libboost-program-options-dev nlohmann-json3-dev rapidjson-dev libsqlite3-dev libfmt-dev
    zlib1g-dev libeigen3-dev)
[[ $HOSTTYPE != x86_64 ]] || build_packages+=(libxbyak-dev)
synthesis_packages=(yosys opensta)
venv=$root/.venv

say() { printf 'gfsim: %s\n' "$*" >&2; }

fail() {
    say "$*"
    exit 1
}

# exclusively COMMAND... waits for any other set-up of this checkout, and leaves the caller's
# standard input and output alone.
exclusively() {
    mkdir -p "$root/.cache"
    (
        if ! flock --nonblock 9; then
            say "waiting for another set-up of $root"
            flock 9
        fi
        "$@" 9>&-
    ) 9>"$root/.cache/setup.lock" </dev/null >&2
}

as_root() {
    if ((EUID == 0)); then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        fail "there is no sudo here; as root, run: $*"
    fi
}

need_packages() {
    # On other systems the packages have other names, and CMake says what it cannot find.
    command -v dpkg-query >/dev/null || return 0
    local known package missing=()
    known=$(dpkg-query --show --showformat '<${Package} ${db:Status-Status}>' "$@" 2>/dev/null) || true
    for package; do
        [[ $known == *"<$package installed>"* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0

    say "installing Debian packages: ${missing[*]}"
    as_root sh -c 'apt-get update -qq; DEBIAN_FRONTEND=noninteractive apt-get install -qq \
        -o DPkg::Lock::Timeout=300 --no-install-recommends "$@" >/dev/null' sh "${missing[@]}" ||
        fail "could not install ${missing[*]}"
}

# need_python [EXTRA...] gives .venv the package's dependencies, and points it at reports/.
need_python() {
    local stamp wanted requirements
    stamp=$venv/installed$(printf -- '-%s' base "$@")
    wanted=$root$(<"$root/pyproject.toml")
    [[ -x $venv/bin/python && -f $stamp && $(<"$stamp") == "$wanted" ]] && return

    if ! "$venv/bin/python" -c 'import pip' 2>/dev/null; then
        need_packages python3 python3-venv
        say "making a Python environment in $venv"
        PATH=/usr/bin:$PATH python3 -m venv --clear "$venv" || fail "could not make $venv"
    fi
    requirements=$("$venv/bin/python" "$root/scripts/requirements.py" "$@") ||
        fail "Python 3.11 or later is needed"
    say "installing into $venv what it lacks of: ${requirements//$'\n'/ }"
    "$venv/bin/python" -m pip install --quiet --disable-pip-version-check \
        --requirement <(echo "$requirements") || fail "could not install the Python packages"
    echo "$root/reports" >"$("$venv/bin/python" -c \
        'import sysconfig; print(sysconfig.get_path("purelib"))')/gfsim.pth"
    echo "$wanted" >"$stamp"
}

is_configured() {
    [[ -f $1/build.ninja ]] && grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$1/CMakeCache.txt"
}

# configure PRESET FOLDER [OPTION...]
configure() {
    local preset=$1 folder=$2
    shift 2
    # A cache that was left half-made, or has moved with the checkout, cannot be reused.
    is_configured "$folder" || set -- --fresh "$@"
    cmake -S "$root" -B "$folder" --preset "$preset" --log-level=WARNING "$@" >/dev/null ||
        fail "CMake could not configure $folder"
}

# build FOLDER [TARGET...] shows Ninja's output only if it has more to do than to look at globs.
build() {
    local folder=$1 line announced=
    shift
    NINJA_STATUS='[%f/%t] ' ninja -C "$folder" -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "$@" |
        while IFS= read -r line; do
            case $line in
            'ninja: Entering'* | 'ninja: no work'* | *'Re-checking globbed'* | '-- '*) continue ;;
            esac
            [[ $announced ]] || say "building in $folder; the first build takes a few minutes"
            announced=yes
            if [[ $line != \[[0-9]* ]]; then
                printf '%s\n' "$line"
            elif [[ -t 2 ]]; then
                printf '\e[K%s\r' "${line%% *}"
            fi
        done || fail "the build failed"
}
