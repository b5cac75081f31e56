#!/usr/bin/env bash
# make bench: times every public function through SQL on a private cluster, beside the peers. docs/benchmarks.md
# describes DATA, PARTS and SIZES. The server, pgvector and the Python peers are conda-forge's.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

# shellcheck disable=SC2119 # only what building needs
need_packages
POSTGRES=${POSTGRES:-18} start_cluster
if [ -z "${PYTHON:-}" ]; then
    PYTHON=build/peers/bin/python
    # With MKL, the default, numpy multiplies at half the speed on AMD processors.
    [ -x "$PYTHON" ] || micromamba create -q -y -p "$PWD/build/peers" -c conda-forge \
        psycopg numpy scikit-learn gensim pytorch-cpu 'libblas=*=*openblas' >&2
fi
"$PYTHON" -B bench/run.py ${DATA:+--data "$DATA"} ${PARTS:+--parts "$PARTS"} ${SIZES:+--sizes "$SIZES"}
