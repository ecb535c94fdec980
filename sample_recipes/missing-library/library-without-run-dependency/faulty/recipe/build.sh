#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-wave \
    LDFLAGS="-L$BUILD_PREFIX/lib" \
    LIBS=-lwave
make install
