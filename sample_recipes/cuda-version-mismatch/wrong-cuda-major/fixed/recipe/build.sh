#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-cudart \
    LDFLAGS="-L$BUILD_PREFIX/cuda/lib64" \
    LIBS=-lcudart
make install
