#!/bin/bash
set -e

export CUDAARCHS=90
./configure --prefix="$PREFIX" \
    --enable-kernels \
    --with-gpu-arch="$CUDAARCHS"
make install
