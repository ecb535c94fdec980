#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    LDFLAGS=-Wl,-z,execstack
make install
