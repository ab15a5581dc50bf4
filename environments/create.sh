#!/bin/sh
# Usage: create.sh FOLDER ENVIRONMENT.yml [REQUIREMENTS.txt]
# Creates a conda-forge environment afresh in a folder of the checkout, and then FOLDER/ready.
set -eu

prefix=$PWD/$1
if [ -L "$prefix" ]; then
    echo "$1 is a link, so it is left as it is." >&2
    exit 0
fi

download_micromamba() {
    case $(uname -m) in
    x86_64) platform=linux-64 ;;
    *) platform=linux-$(uname -m) ;;
    esac
    url=https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform
    echo "Found no micromamba, mamba or conda. Downloading $url" >&2
    mkdir -p "$(dirname "$1")"
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --output "$1.part" "$url"
    else
        wget --no-verbose --output-document "$1.part" "$url"
    fi || {
        echo "The download failed. Install micromamba, mamba or conda, and run make again." >&2
        exit 1
    }
    chmod +x "$1.part"
    mv "$1.part" "$1"
}

# A shell's set-up often makes these functions, which a script sees only through the variables.
for candidate in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
    installer=$(command -v "$candidate") && break
done
if [ -z "$installer" ]; then
    export MAMBA_ROOT_PREFIX="$PWD/.micromamba"
    installer=$MAMBA_ROOT_PREFIX/bin/micromamba
    [ -x "$installer" ] || download_micromamba "$installer"
fi

rm -rf "$prefix"
CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$installer" env create --quiet --prefix "$prefix" --file "$2"
if [ $# -gt 2 ]; then
    PATH=$prefix/bin:$PATH python -m pip install --quiet --no-build-isolation --requirement "$3"
fi
touch "$prefix/ready"
