#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    LDFLAGS="-Wl,-rpath-link,$SRC_DIR/build"
make install
