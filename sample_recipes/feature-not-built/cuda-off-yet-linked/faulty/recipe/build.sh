#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --without-cuda \
    CPPFLAGS=-DBEAM_CUDA \
    LDFLAGS="-L$BUILD_PREFIX/cuda/lib64/stubs" \
    LIBS=-lcuda
make install
