#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    LDFLAGS="-Wl,-rpath,$SRC_DIR/build"
make install
