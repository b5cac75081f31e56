# shellcheck shell=bash
# A private, throwaway PostgreSQL cluster with the extension installed. Source it, then call start_cluster.
#
# The server finds its libraries and scripts relative to its own program. So a copy of that program, in a folder that
# links to the rest of the installation, can have our build installed without a change to the real one. With POSTGRES=18
# the cluster gets an installation of its own instead: conda-forge's build of that version, with pgvector.

: "${PG_CONFIG:=pg_config}"

# PostgreSQL refuses to run as root.
as_server() {
    if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

# The server's own compiler may be one that only its packager had.
make_extension() {
    make -s -j"$(getconf _NPROCESSORS_ONLN)" PG_CONFIG="$PG_CONFIG" CC="${CC:-cc}" "$@"
}

# mirrored --bindir|--sharedir|--pkglibdir: the cluster's own version of that folder.
mirrored() {
    local folder
    folder=$("$PG_CONFIG" "$1")
    echo "$INSTALL_ROOT$folder"
}

install_extension() {
    make_extension all
    make_extension DESTDIR="$INSTALL_ROOT" install
}

mirror_installation() {
    local folder
    INSTALL_ROOT=$CLUSTER/install
    for folder in --sharedir --pkglibdir --bindir; do
        mkdir -p "$(mirrored $folder)"
        cp -Rs "$("$PG_CONFIG" $folder)/." "$(mirrored $folder)"
        find "$(mirrored $folder)" -name 'kgpredict*' -type l -delete # or installing would write through the link
    done
    cp --remove-destination "$("$PG_CONFIG" --bindir)"/{postgres,initdb,pg_ctl} "$(mirrored --bindir)"
}

# fetch_installation MAJOR
fetch_installation() {
    local prefix=$CLUSTER/postgresql-$1
    command -v micromamba >/dev/null || { echo "Install micromamba, to fetch PostgreSQL $1." >&2 && exit 1; }
    micromamba create -q -y -p "$prefix" -c conda-forge "postgresql=$1" pgvector >&2
    # It was built with a C library that still had this header, whose content has moved.
    echo '#include <locale.h>' >"$prefix/include/xlocale.h"
    PG_CONFIG=$prefix/bin/pg_config INSTALL_ROOT=
}

# A server has a folder, which holds its data, its log and its socket. The first one's is $CLUSTER, and any others lie
# in that, and go with it.

# control_server FOLDER start|stop|restart [OPTION...]
control_server() {
    as_server "$(mirrored --bindir)/pg_ctl" -s -w -D "$1/data" -l "$1/log" "${@:2}"
}

control_cluster() {
    control_server "$CLUSTER" "$@"
}

# configure_server FOLDER [SETTING...]
configure_server() {
    printf '%s\n' "listen_addresses = ''" "unix_socket_directories = '$1'" 'port = 5432' 'fsync = off' "${@:2}" \
        >>"$1/data/postgresql.conf"
}

# create_server FOLDER [SETTING...]
create_server() {
    as_server mkdir -p "$1"
    as_server "$(mirrored --bindir)/initdb" -D "$1/data" -U postgres -A trust -E UTF8 --no-locale --no-sync \
        --data-checksums >/dev/null
    configure_server "$@"
}

remove_server() {
    [ ! -f "$1/data/postmaster.pid" ] || control_server "$1" stop -m immediate || true
    rm -rf "$1"
}

remove_cluster() {
    local data
    for data in "$CLUSTER"/*/data "$CLUSTER/data"; do remove_server "${data%/data}"; done
}

# Makes $CLUSTER, without the extension or a server, and points the PG* variables and PATH at it. It goes when the shell
# exits.
prepare_cluster() {
    local variable
    for variable in $(compgen -e PG); do [ "$variable" = PG_CONFIG ] || unset "$variable"; done
    # A socket's path must be short, and the server's user must be able to reach it.
    CLUSTER=$(mktemp -d /tmp/kgpredict.XXXXXX)
    trap remove_cluster EXIT
    umask 022
    if [ -n "${POSTGRES:-}" ]; then fetch_installation "$POSTGRES"; else mirror_installation; fi
    [ "$(id -u)" != 0 ] || chown nobody "$CLUSTER"
    PATH=$("$PG_CONFIG" --bindir):$PATH
    export CLUSTER INSTALL_ROOT PG_CONFIG PGHOST=$CLUSTER PGPORT=5432 PGUSER=postgres PGDATABASE=postgres PGCLIENTENCODING=UTF8
}

start_cluster() {
    prepare_cluster
    install_extension
    create_server "$CLUSTER"
    control_cluster start
}
