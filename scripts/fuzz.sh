#!/usr/bin/env bash
# make fuzz: gives each fuzzer FUZZ_SECONDS of processor time, ten minutes by default. Name some to run only those.
# What a fuzzer has learned stays in build/fuzz/corpus, and an input that fails is kept in build/fuzz/found.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/cluster.sh

# seed TARGET FOLDER: prepares the database, and writes the first inputs.
seed() {
    psql -XqAt -v ON_ERROR_STOP=1 -v workspace=w -v target="$1" -c 'CREATE EXTENSION kgpredict' \
        -f test/fixtures/films.sql -f test/fixtures/workspace.sql -f test/fuzz/stored.sql >"$CLUSTER/seeds" ||
        { cat "$CLUSTER/log" && return 1; }
    case $1 in
    vector_text) printf ' [1, -2.5e-3,0x1p4] ' >"$2/seed" ;;
    vector_binary) printf '\0\2\0\0\77\200\0\0\300\40\0\0' >"$2/seed" ;;
    csv) printf 'a,b;c\t"d ""e""" , "f\r\ng"\n\n5" disk,\r' >"$2/seed" ;;
    tokenizer) printf 'Café Net\n\xef\xbb\xbfCAFE\xcc\x81 net, the ﬁne B-52. Москва 東京 ｶﾞ ﷺ 🙂‍🙂 ca\xc2\xadfé\r\n' >"$2/seed" ;;
    *) sed -n 's/^seed //p' "$CLUSTER/seeds" | base64 -d | split -a 4 -b 16 - "$2/seed" ;;
    esac
}

# The server was not built with ASan, whose library must come first.
start_with_sanitizers() {
    rm -f "$CLUSTER/log"
    as_server env LD_PRELOAD="$(clang -print-file-name="libclang_rt.asan-$(uname -m).so") $CLUSTER/first.so" \
        ASAN_OPTIONS=detect_leaks=0 UBSAN_OPTIONS=print_stacktrace=1 \
        "$(mirrored --bindir)/pg_ctl" -s -w -D "$CLUSTER/data" -l "$CLUSTER/log" start
}

fuzz() {
    local corpus=build/fuzz/corpus/$1 work=$CLUSTER/$1 longest=4096
    [[ $1 != model && $1 != session ]] || longest=64
    mkdir -p "$corpus" build/fuzz/found "$work"
    start_with_sanitizers
    createdb "$1"
    PGDATABASE=$1 seed "$1" "$corpus"
    cp -r "$corpus" "$work"
    chmod -R a+rwX "$work"
    # The backend ends without a reply, so the log says how it went.
    psql -Xq -d "$1" -c "CALL fuzz.run('$1', ${FUZZ_SECONDS:-600}, '$work/$1 -artifact_prefix=$work/found- -max_len=$longest \
-timeout=120 -rss_limit_mb=0 -detect_leaks=0 -handle_usr1=0 -handle_usr2=0')" 2>/dev/null || true
    control_cluster stop -m immediate
    cp -r "$work/$1/." "$corpus"
    cp "$CLUSTER/log" "build/fuzz/$1.log"
    grep '^finished' "$CLUSTER/log" && return
    grep -v '^#[0-9]' "$CLUSTER/log"
    cp -v "$work"/found-* build/fuzz/found
    return 1
}

[ $# -gt 0 ] || set -- vector_text vector_binary tokenizer csv session model
need_packages clang libclang-rt-dev llvm g++
make -s -j"$(getconf _NPROCESSORS_ONLN)" -f test/fuzz/Makefile PG_CONFIG="$PG_CONFIG"
script=sql/kgpredict--$(sed -n "s/^default_version = '\(.*\)'/\1/p" kgpredict.control).sql
make_extension "$script"
prepare_cluster
cp kgpredict.control "$script" "$(mirrored --sharedir)/extension"
cp build/fuzz/kgpredict.so "$(mirrored --pkglibdir)"
cp build/fuzz/first.so "$CLUSTER"
create_server "$CLUSTER" "search_path = 'kgpredict'" 'kgpredict.max_threads = 1' 'kgpredict.cache_size = 0' \
    "kgpredict.max_memory = '1GB'" 'autovacuum_naptime = 5' 'full_page_writes = off' 'client_min_messages = error'
for target in "$@"; do
    echo "== $target"
    fuzz "$target"
done
