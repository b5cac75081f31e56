#!/usr/bin/env bash
# make test-long: the server's tests at full length, then the releases of PostgreSQL that CI leaves out.
set -euo pipefail
cd "$(dirname "$0")/.."

LONG=1 scripts/test.sh server
for major in 16 17; do
    POSTGRES=$major scripts/test.sh regress pgtap server
done
