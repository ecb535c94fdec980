#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    LDFLAGS="-L$BUILD_PREFIX/lib -Wl,--no-as-needed" \
    LIBS="-lgomp -lomp"
make install
