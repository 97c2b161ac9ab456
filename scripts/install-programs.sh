#!/bin/sh
# Install those of the named programs (octave, bubblewrap, chromium) that are missing.
set -eu

has() { command -v "$1" >/dev/null 2>&1; }

can_use_apt() { has apt-get && { [ "$(id -u)" = 0 ] || has sudo; }; }

apt_install() {
    as_root=$([ "$(id -u)" = 0 ] || echo sudo)
    echo "Installing with apt-get: $*"
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_octave() {
    if [ -n "${OCTAVE_EXECUTABLE:-}" ] || has octave-cli || has octave || has .venv/octave/bin/octave-cli; then
        return
    fi
    echo "Octave was not found."
    if can_use_apt; then
        apt_install octave libopenblas0-pthread
    elif has brew; then
        echo "Installing with Homebrew: octave"
        brew install octave
    elif conda=$(command -v micromamba || command -v mamba || command -v conda); then
        echo "Installing from conda-forge into .venv/octave: octave"
        "$conda" create --yes --quiet --prefix "$PWD/.venv/octave" --override-channels -c conda-forge octave
    else
        echo "There is no apt-get, Homebrew or conda to install it with. See https://octave.org/download" >&2
        exit 2
    fi
}

# Only some tests need these two, and they say so when one is missing.
install_if_possible() {
    if ! has "$1" && can_use_apt; then
        echo "$2 was not found."
        apt_install "$2" || echo "Going on without $2." >&2
    fi
}

for program in "$@"; do
    case $program in
        octave) install_octave ;;
        bubblewrap) install_if_possible bwrap bubblewrap ;;
        chromium) install_if_possible chromium chromium ;;
    esac
done
