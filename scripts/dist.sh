#!/usr/bin/env bash
# make dist: packs the last commit as build/kgpredict-RELEASE.zip, for PGXN, and as .tar.gz.
set -euo pipefail
cd "$(dirname "$0")/.."

mkdir -p build
git diff --quiet HEAD || echo "Changes that are not committed are left out." >&2
for format in zip tar.gz; do
    git archive --prefix="kgpredict-${RELEASE:?run make dist}/" -o "build/kgpredict-$RELEASE.$format" HEAD
    echo "build/kgpredict-$RELEASE.$format"
done
