#!/bin/bash
set -e

./configure --prefix="$PREFIX" \
    CPPFLAGS=-Dbeam_start=start
make install
