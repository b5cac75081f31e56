#!/usr/bin/env bash
# The product as its users reach it: drivers, files, a terminal, a browser, and the programs in examples/.
set -euo pipefail
source scripts/packages.sh
need_packages python3-pytest python3-psycopg python3-pexpect python3-pyodbc odbc-postgresql \
    default-jdk-headless libpostgresql-jdbc-java libjunixsocket-java libjunixsocket-jni \
    python3-selenium chromium chromium-driver
/usr/bin/python3 -m pytest -q -p no:cacheprovider test/clients
