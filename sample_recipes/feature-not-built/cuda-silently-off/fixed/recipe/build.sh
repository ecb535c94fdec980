#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-cuda="$BUILD_PREFIX/cuda" \
    LDFLAGS="-L$BUILD_PREFIX/cuda/lib64/stubs" \
    LIBS=-lcuda
make install
