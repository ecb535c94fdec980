#!/bin/bash
set -e

export CUDAARCHS=90
./configure --prefix="$PREFIX" \
    --enable-kernels
make install
