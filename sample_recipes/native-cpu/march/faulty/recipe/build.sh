export CFLAGS="$CFLAGS -march=native"
make install PREFIX="$PREFIX"
