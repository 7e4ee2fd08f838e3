#!/bin/bash
# Runs inside an image as it is built. Beside it are the image's own files (in files/), the host's
# authorities, and `settings`. The settings may hold a mirror's password, so none of this is kept.
set -euo pipefail
here=$(dirname "$0")
# shellcheck disable=SC1091
source "$here/settings"
export DEBIAN_FRONTEND=noninteractive APT_CONFIG=$here/apt.conf HOME=$here LANG=C.UTF-8

# A bootstrapped base has its packages unpacked, but their scripts have yet to run.
if [ -e /.unconfigured ]; then
    printf '#!/bin/sh\nexit 101\n' >/usr/sbin/policy-rc.d
    chmod 755 /usr/sbin/policy-rc.d
    printf 'force-unsafe-io\npath-exclude /usr/share/doc/*\npath-exclude /usr/share/man/*\n' \
        >/etc/dpkg/dpkg.cfg.d/slim
    printf 'Acquire::Languages "none";\n' >/etc/apt/apt.conf.d/slim
    cd /var/cache/apt/archives
    ln -s mawk /usr/bin/awk
    dpkg --install --force-depends base-passwd_*.deb
    rm /usr/bin/awk
    dpkg --install --force-depends mawk_*.deb base-files_*.deb dpkg_*.deb libc6_*.deb
    dpkg --unpack --force-depends --skip-same-version ./*.deb
    dpkg --configure --pending
    rm /.unconfigured ./*.deb
fi

if [ -n "$PACKAGES" ]; then
    if [ -n "$DEBIAN_MIRROR" ] && [ -e /etc/apt/sources.list.d/debian.sources ]; then
        sed -i -E "s|^URIs: .*/debian/?$|URIs: $DEBIAN_MIRROR|" /etc/apt/sources.list.d/debian.sources
    fi
    # Behind a company's mirror, the security archive may be out of reach.
    apt-get update || true
    # shellcheck disable=SC2086
    apt-get install --yes --no-install-recommends $PACKAGES
    find /etc/apt -type f \( -name '*.list' -o -name '*.sources' \) \
        -exec sed -i -E 's|://[^/ ]*@|://|' {} +
    rm -rf /var/lib/apt/lists/*_* /var/cache/apt/*.bin /var/cache/apt/archives/*.deb
fi

if [ -n "$SCRIPT" ]; then
    (cd "$here/files" && bash "./$SCRIPT")
fi

# Where this image's own clients download from: Debian's archive first, and conda's server last.
registries=$({
    apt-get indextargets --no-release-info --format '$(REPO_URI)dists/$(RELEASE)/InRelease'
    micromamba config list --no-rc --all channel_alias
} 2>/dev/null | grep -oE 'https?://[^ ]+' | uniq | xargs) || true
echo "::set MLAGENTBENCH_REGISTRIES=$registries"

cd /
find /tmp -mindepth 1 -delete
rm -rf "$here" /opt/conda/pkgs
