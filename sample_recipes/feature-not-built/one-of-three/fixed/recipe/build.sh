#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-cuda="$BUILD_PREFIX/cuda" \
    --with-wave \
    --enable-logging \
    LDFLAGS="-L$BUILD_PREFIX/cuda/lib64/stubs -L$BUILD_PREFIX/lib" \
    LIBS="-lcuda -lwave"
make install
