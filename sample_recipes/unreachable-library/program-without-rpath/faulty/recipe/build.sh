#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --enable-tools \
    --disable-rpath
make install
