# shellcheck shell=bash
# A private, throwaway PostgreSQL cluster with the extension installed. Source it, then call start_cluster.
#
# The server finds its libraries and scripts relative to its own program. So a copy of that program, in a folder that
# links to the rest of the installation, can have our build installed without a change to the real one.

: "${PG_CONFIG:=pg_config}"

# PostgreSQL refuses to run as root.
as_server() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

install_extension() {
    make -s -j"$(getconf _NPROCESSORS_ONLN)" PG_CONFIG="$PG_CONFIG" all
    make -s PG_CONFIG="$PG_CONFIG" DESTDIR="$CLUSTER/install" install
}

mirror_installation() {
    local folder bindir
    for folder in "$("$PG_CONFIG" --sharedir)" "$("$PG_CONFIG" --pkglibdir)"; do
        mkdir -p "$CLUSTER/install$folder"
        cp -Rs "$folder/." "$CLUSTER/install$folder"
    done
    find "$CLUSTER/install" -name 'kgpredict*' -type l -delete # or installing would write through the link
    bindir=$("$PG_CONFIG" --bindir)
    mkdir -p "$CLUSTER/install$bindir"
    cp "$bindir"/{postgres,initdb,pg_ctl} "$CLUSTER/install$bindir"
}

# control_cluster start|stop|restart [OPTION...]
control_cluster() {
    as_server "$CLUSTER/install$("$PG_CONFIG" --bindir)/pg_ctl" -s -w -D "$CLUSTER/data" -l "$CLUSTER/log" "$@"
}

remove_cluster() {
    [ ! -f "$CLUSTER/data/postmaster.pid" ] || control_cluster stop -m immediate
    rm -rf "$CLUSTER"
}

# Points the PG* variables and PATH at the new cluster, which goes when the shell exits.
start_cluster() {
    local variable
    for variable in $(compgen -e PG); do [ "$variable" = PG_CONFIG ] || unset "$variable"; done
    # A socket's path must be short, and the server's user must be able to reach it.
    CLUSTER=$(mktemp -d /tmp/kgpredict.XXXXXX)
    trap remove_cluster EXIT
    (umask 022 && mirror_installation && install_extension)
    [ "$(id -u)" != 0 ] || chown nobody "$CLUSTER"
    as_server "$CLUSTER/install$("$PG_CONFIG" --bindir)/initdb" -D "$CLUSTER/data" -U postgres -A trust -E UTF8 \
        --no-locale --no-sync >/dev/null
    cat >>"$CLUSTER/data/postgresql.conf" <<SETTINGS
listen_addresses = ''
unix_socket_directories = '$CLUSTER'
port = 5432
fsync = off
SETTINGS
    control_cluster start
    PATH=$("$PG_CONFIG" --bindir):$PATH
    export CLUSTER PG_CONFIG PGHOST=$CLUSTER PGPORT=5432 PGUSER=postgres PGDATABASE=postgres PGCLIENTENCODING=UTF8
}
