# shellcheck shell=bash
# Installs missing Debian or Ubuntu packages. Source it, then call need_packages.

: "${PG_CONFIG:=pg_config}"

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

install_missing() {
    local package missing=()
    for package in "$@"; do is_installed "$package" || missing+=("$package"); done
    [ ${#missing[@]} -gt 0 ] || return 0
    echo "Installing the missing packages: ${missing[*]}"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade \
        "${missing[@]}" >/dev/null
}

# The major version that PG_CONFIG builds for, else the newest one installed, else the system's default.
postgres_major() {
    local bindir servers=(/usr/lib/postgresql/*/bin/postgres)
    if bindir=$("$PG_CONFIG" --bindir 2>/dev/null) && [ -x "$bindir/postgres" ]; then
        "$PG_CONFIG" --version | sed -E 's/^PostgreSQL ([0-9]+).*/\1/'
    elif [ -x "${servers[0]}" ]; then
        printf '%s\n' "${servers[@]}" | cut -d/ -f5 | sort -n | tail -n 1
    else
        apt-cache show postgresql >/dev/null 2>&1 || as_root apt-get update -qq >&2
        apt-cache depends postgresql | sed -nE 's/.*Depends: postgresql-([0-9]+)$/\1/p'
    fi
}

# need_packages [PACKAGE...]: what building needs, and these. In a name, @ stands for PostgreSQL's major version.
need_packages() {
    local major packages=(gcc make libc6-dev pkg-config libopenblas-dev libutf8proc-dev "$@")
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu, so nothing is installed for you. You need PostgreSQL 15 or later with its"
        echo "headers, and your system's counterparts of: ${packages[*]//-@/}"
        return
    fi
    if [ "$PG_CONFIG" != pg_config ] && [[ $("$PG_CONFIG" --bindir) != /usr/lib/postgresql/* ]]; then
        # The user chose a server that is not the system's, so the system's add-ons would not fit it.
        mapfile -t packages < <(printf '%s\n' "${packages[@]}" | grep -v @)
        install_missing "${packages[@]}"
        return
    fi
    major=$(postgres_major)
    if [ "$major" -lt 15 ]; then
        echo "kgpredict needs PostgreSQL 15 or later, and this system has $major. Install a newer one and set PG_CONFIG." >&2
        exit 1
    fi
    packages+=(postgresql-@ postgresql-server-dev-@)
    install_missing "${packages[@]//@/$major}"
    PG_CONFIG=/usr/lib/postgresql/$major/bin/pg_config
}
