#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-cudart \
    LDFLAGS="-L$BUILD_PREFIX/cuda-11/lib64" \
    LIBS=-lcudart
make install
