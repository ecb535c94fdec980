#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-cuda="$BUILD_PREFIX/cuda" \
    LDFLAGS="-L$BUILD_PREFIX/homemade" \
    LIBS=-lcuda
make install
