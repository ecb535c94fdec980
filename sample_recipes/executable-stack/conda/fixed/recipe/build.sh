#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    LDFLAGS=-Wl,-z,noexecstack
make install
