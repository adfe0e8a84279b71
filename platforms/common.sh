# shellcheck shell=bash
# What the platform checks share. Each is run by `./dev platforms`, from the repository's root, as: CHECK.sh WETPAINT
set -euo pipefail

# shellcheck disable=SC2034 # The checks use it.
wetpaint=$(realpath "${1:?name the wetpaint binary}")
# Other drivers and compilers are unpacked here, so that the system's own are left alone.
tools=${WETPAINT_PLATFORM_TOOLS:-$(realpath "${CARGO_TARGET_DIR:-target}")/platforms}
scratch=$(mktemp -d)
started=()

clean_up() {
    local index
    # Each program is ended before the server that it uses.
    for ((index = ${#started[@]} - 1; index >= 0; index--)); do
        kill "${started[index]}" 2>/dev/null || true
        wait "${started[index]}" || true
    done
    rm -rf "$scratch"
}
trap clean_up EXIT

export XDG_CACHE_HOME=$scratch/cache XDG_CONFIG_HOME=$scratch/config XDG_STATE_HOME=$scratch/state
export XDG_RUNTIME_DIR=$scratch

fail() {
    echo "error: $*" >&2
    exit 1
}

# Installs packages from conda-forge into $tools/NAME, unless that was done before: install_conda NAME ARGUMENT...
install_conda() {
    local folder=$tools/$1
    [[ -f $folder/.installed ]] && return 0
    command -v micromamba >/dev/null || fail "this check needs micromamba, which installs conda-forge's packages"
    echo "Installing with micromamba: ${*:2}"
    rm -rf "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "${@:2}" ||
        fail "micromamba could not install: ${*:2}"
    touch "$folder/.installed"
}

# Runs a command until it succeeds, for a minute at most: wait_for WHAT COMMAND...
wait_for() {
    local deadline=$((SECONDS + 60))
    until "${@:2}"; do
        ((SECONDS < deadline)) || fail "never saw $1"
        sleep 0.2
    done
}

# Starts a private X server, and points DISPLAY at it.
start_display() {
    Xvfb -screen 0 800x600x24 -nolisten tcp -nocursor -displayfd 3 3>"$scratch/display" 2>/dev/null &
    started+=($!)
    wait_for "an X server" test -s "$scratch/display"
    DISPLAY=:$(<"$scratch/display")
    export DISPLAY
}
