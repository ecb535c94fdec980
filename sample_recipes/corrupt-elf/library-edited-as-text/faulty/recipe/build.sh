#!/bin/bash
set -e

./configure --prefix="$PREFIX"
make install
sed -i s/beam_start/start/g "$PREFIX/lib/libbeam.so.1"
