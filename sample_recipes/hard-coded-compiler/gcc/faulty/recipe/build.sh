gcc -o "$PREFIX/bin/beam" beam.c
