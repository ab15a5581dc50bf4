#!/bin/sh
# Usage: tests/installation.sh ENVIRONMENT [EFFECTIVE_SAMPLES]
# Installs the last commit with pip, from a wheel and from a git URL, and runs and draws the demo with
# each once the source has gone. ENVIRONMENT is a spare one, made from environment.yml.
set -eu
checkout=$(cd "$(dirname "$0")/.." && pwd)
environment=$(cd "$1" && pwd)
samples=${2:-3000}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH PKG_CONFIG_PATH

run_demo() {
    mv source moved
    "$environment/bin/chorus" run demo.ini --outdir "$1" --label program --effective-samples "$samples"
    "$environment/bin/python" -c "import gwchorus
result = gwchorus.run('demo.ini', outdir='$1', label='python', effective_samples=$samples)
assert result.posterior.equals(gwchorus.read_result('$1/program_result.hdf5').posterior)"
    "$environment/bin/chorus" report "$1"
    test -s "$1/figures/program_signal.png"
    if ldd "$environment/bin/chorus" | grep liblal | grep -v "$environment/"; then
        exit 1
    fi
    "$environment/bin/python" -m pip uninstall --quiet --yes gwchorus
    mv moved source
    echo "Installed from $1: passed."
}

git clone --quiet "$checkout" source
cp source/examples/demo.ini .

# The checkout's environment builds the wheel, and the other one runs it.
PATH=$checkout/.env/bin:$PATH python -m pip wheel --quiet --no-deps --no-build-isolation ./source
"$environment/bin/python" -m pip install --quiet gwchorus-*.whl
run_demo wheel

PATH=$environment/bin:$PATH python -m pip install --quiet "git+file://$scratch/source"
run_demo git
