#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --without-cuda
make install
