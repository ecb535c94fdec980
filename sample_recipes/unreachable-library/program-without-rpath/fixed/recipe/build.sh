#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --enable-tools
make install
