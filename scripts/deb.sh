#!/usr/bin/env bash
# make deb: builds the last commit into build/postgresql-MAJOR-kgpredict_RELEASE_ARCHITECTURE.deb.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

need_packages git build-essential debhelper
scripts/dist.sh >/dev/null
maintainer="${DEBFULLNAME:-$(git log -1 --format=%cn)} <${DEBEMAIL:-$(git log -1 --format=%ce)}>"
tree=build/deb/kgpredict-$RELEASE
rm -rf build/deb
mkdir build/deb
tar -xzf "build/kgpredict-$RELEASE.tar.gz" -C build/deb
cp -r "$tree/packaging/debian" "$tree"
cp LICENSE "$tree/debian/copyright"
sed -i "s/@MAJOR@/$(postgres_major)/g; s|@MAINTAINER@|$maintainer|" "$tree"/debian/{control,rules}
printf 'kgpredict (%s) unstable; urgency=medium\n\n  * See CHANGELOG.md.\n\n -- %s  %s\n' \
    "$RELEASE" "$maintainer" "$(git log -1 --format=%cD)" >"$tree/debian/changelog"
(cd "$tree" && dpkg-buildpackage --build=binary --no-sign) >build/deb/log 2>&1 || { cat build/deb/log && exit 1; }
cp build/deb/*.deb build
ls build/postgresql-"$(postgres_major)"-kgpredict_"$RELEASE"_*.deb
