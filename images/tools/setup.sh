#!/bin/bash
# Builds the tools that serve actions. They are mounted read-only into every sandbox, whatever its
# image, so they run on conda-forge's Python, which needs nothing but glibc.
set -euo pipefail
home=$TOOLS

# pyzmq needs the C++ library, which a small image may lack.
micromamba create --yes --always-copy --prefix $home/python 'python=3.11' libstdcxx
get() { pip install --quiet --only-binary :all: --no-warn-conflicts --ignore-requires-python "$@"; }
site=$home/python/lib/python3.11/site-packages
get --no-deps --no-compile --target $home/kernel/any --requirement requirements.txt

# The kernel runs on the image's own Python, and pyzmq is built for one version at a time.
for version in 3.9 3.10 3.11 3.12 3.13 3.14; do
    get --no-deps --no-compile --target $home/kernel/$version --python-version $version pyzmq==27.1.0
done

rm -rf $site $home/python/{conda-meta,include,man,share/{doc,man,terminfo}} \
    $home/python/lib/{*.a,libt{cl,k}*,terminfo,itcl*,tcl*,tdbc*,tk*} \
    $home/python/lib/python3.11/{config-*,ensurepip,idlelib,lib2to3,test,tkinter} \
    $home/kernel/any/{bin,share}
mkdir $site
printf '%s\n' $home/kernel/3.11 $home/kernel/any $home/guest >$site/tools.pth
# Docker copies these files with new times, so the bytecode must not depend on them.
$home/python/bin/python -m compileall -qq -f -j0 --invalidation-mode unchecked-hash \
    $home/python/lib/python3.11 $home/kernel/{any,3.11} || true

# Process 1 runs under this name, so that it isn't taken for one of the agent's Pythons.
ln -s python3.11 $home/python/bin/init
