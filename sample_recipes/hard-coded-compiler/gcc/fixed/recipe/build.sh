$CC -o "$PREFIX/bin/beam" beam.c
