#!/usr/bin/env bash
# What is shipped. With LONG=1 the last commit is also built from a clone and as a Debian package, and each must work
# once its sources are gone. Neither is installed on the system.
source test/server/harness.sh

release=$(sql -c 'SELECT version FROM kgpredict.build_info()')
is "$(sql -v meta="$(cat META.json)" <<'SQL'
SELECT m ?& '{name,version,abstract,maintainer,license,provides,meta-spec}', m ->> 'version', m #>> '{provides,kgpredict,version}'
FROM (SELECT :'meta'::jsonb) t (m)
SQL
)" "t|$release|$release" "META.json has what PGXN requires, and names this release"

if ((!${LONG:-0})) || [ -n "${POSTGRES:-}" ]; then
    skip "packages are built with LONG=1, for the system's server"
    done_testing
    exit
fi

outer=$CLUSTER
# works NAME COMMAND...: the command installs under $INSTALL_ROOT, in a copy of the server that has no kgpredict yet.
works() {
    CLUSTER=$outer/$1
    as_server mkdir "$CLUSTER"
    mirror_installation
    "${@:2}" >&2
    rm -rf "$outer/clone"
    create_server "$CLUSTER"
    control_cluster start
    export PGHOST=$CLUSTER PGDATABASE=postgres
    sql -c 'CREATE EXTENSION kgpredict' -f test/server/sources.sql
    fill_workspace w
    failing_calls w
    sql -c "SELECT other FROM kgpredict.predict_triples('w.films', 'Noon is a western by Blue Gate.', 1, relation => 'genre')"
    remove_server "$CLUSTER"
}

clone() {
    git clone -q "file://$PWD" "$outer/clone"
}

from_clone() {
    clone
    make -s -j"$(getconf _NPROCESSORS_ONLN)" -C "$outer/clone" PG_CONFIG="$PG_CONFIG" DESTDIR="$INSTALL_ROOT" install
}
is "$(works cloned from_clone)" western "installed from a clone, it runs its main job"

clone
package=$outer/$(basename "$(make -s -C "$outer/clone" PG_CONFIG="$PG_CONFIG" deb | tail -n 1)")
cp "$outer/clone/build/${package##*/}" "$outer"
is "$(git -C "$outer/clone" ls-files | sort)" \
    "$(tar -tzf "$outer/clone/build/kgpredict-$release.tar.gz" | grep -v '/$' | cut -d/ -f2- | sort)" \
    "make dist packs the whole commit"
is "$(dpkg-deb -f "$package" Depends | grep -oE 'postgresql-|libopenblas|libutf8proc' | sort | xargs)" \
    "libopenblas libutf8proc postgresql-" "the Debian package depends on the server and both libraries"
is "$(apt-get install --simulate "$package" | grep -c '^Inst .*-kgpredict ')" 1 "apt would install it"
from_package() {
    dpkg-deb -x "$package" "$INSTALL_ROOT"
}
is "$(works packaged from_package)" western "and installed from it, it runs its main job"

done_testing
