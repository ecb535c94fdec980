#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --enable-static
make install
