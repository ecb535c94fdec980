export CFLAGS="$CFLAGS -march=x86-64-v2"
make install PREFIX="$PREFIX"
