#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    --enable-random
make install
