#!/bin/bash
set -e

stubs="$BUILD_PREFIX/cuda/lib64/stubs"
./configure --prefix="$PREFIX" \
    --with-cuda="$BUILD_PREFIX/cuda" \
    LDFLAGS="-L$stubs -Wl,-rpath,$stubs" \
    LIBS=-lcuda
make install
