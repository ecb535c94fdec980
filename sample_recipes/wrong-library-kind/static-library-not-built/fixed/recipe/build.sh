#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --with-static-library
make install
